// Conveniences only: every page works without them.
"use strict";

const $ = (selector, within = document) => within.querySelector(selector);
const $$ = (selector, within = document) => [...within.querySelectorAll(selector)];
const on = (target, type, listener) => target?.addEventListener(type, listener);

// A page from this server, parsed but not run.
async function fetchPage(address) {
  const answer = await fetch(address);
  return new DOMParser().parseFromString(await answer.text(), "text/html");
}

// One stop for Tab; the arrow keys then go through the items in this order.
function rove(group, items) {
  const choose = (chosen) => items.forEach((item) => (item.tabIndex = item === chosen ? 0 : -1));
  choose(items.find((item) => item.ariaPressed === "true") ?? items[0]);
  on(group, "focusin", (event) => items.includes(event.target) && choose(event.target));
  on(group, "keydown", (event) => {
    const step = { ArrowRight: 1, ArrowDown: 1, ArrowLeft: -1, ArrowUp: -1 }[event.key];
    if (!step || event.altKey || event.metaKey) return;
    event.preventDefault();
    items.at((items.indexOf(event.target) + step) % items.length).focus();
  });
}

on(document, "keydown", (event) => {
  if (event.key === "Enter" && (event.ctrlKey || event.metaKey) && event.target.matches("textarea")) {
    event.target.form.requestSubmit();
  }
  if (event.metaKey || event.target.matches("input, textarea, select")) return;
  if (event.key === "/") {
    event.preventDefault();
    $("#find").focus();
  }
  if (event.key === "[") $("a[rel=prev]")?.click();
  if (event.key === "]") $("a[rel=next]")?.click();
});

for (const input of $$("input[list=words]")) {
  on(input, "input", async (event) => {
    const q = input.value;
    if (!event.inputType || q.length > 50) return;
    const words = await (await fetch(`/complete?${new URLSearchParams({ q })}`)).json();
    if (q === input.value) $("#words").replaceChildren(...words.map((word) => new Option(word)));
  });
}

// A filter by sense belongs to the query that it was chosen for.
for (const filter of $$("[data-for]")) {
  const query = filter.form.elements[filter.dataset.for];
  on(query, "input", () => (filter.disabled = query.value !== query.defaultValue));
}

for (const group of $$("[data-with]")) {
  on(group, "change", () => ($(`[name=on][value=${group.dataset.with}]`).checked = true));
}
for (const input of $$("[data-most]")) {
  on(input, "change", () => {
    const most = Number(input.dataset.most);
    input.setCustomValidity(input.files[0]?.size > most ? `At most ${most / 2 ** 20} MB` : "");
  });
}

// While the server works, ask again until the page no longer says so.
async function poll() {
  const status = $("[data-busy] [role=status]", await fetchPage(location.href));
  if (!status) return location.reload();
  const shown = $("[data-busy] [role=status]");
  [shown.textContent, shown.className] = [status.textContent, status.className];
  setTimeout(poll, 700);
}
if ($("[data-busy]")) setTimeout(poll, 300);

const report = $("iframe.report");
const fitReport = () => (report.style.height = `${report.contentDocument.documentElement.offsetHeight + 4}px`);
if (report) ["load", "resize"].forEach((type) => on(window, type, fitReport));

const map = $(".map");
if (map) {
  const dots = $$("svg a", map);
  for (const dot of dots) {
    // The caption takes the tooltip's place.
    dot.setAttribute("aria-label", $("title", dot).textContent);
    $("title", dot).remove();
  }
  const point = (event) => {
    const dot = event.target.closest("svg a");
    if (!dot) return;
    $(".pointed", map)?.classList.remove("pointed");
    dot.classList.add("pointed");
    $$(".caption > *", map).forEach((text) => (text.hidden = text.id !== dot.dataset.text));
  };
  on(map, "pointerover", point);
  on(map, "focusin", point);
  rove(map, dots.sort((one, other) => one.dataset.x - other.dataset.x));
  for (const sense of $$("[data-rank]")) {
    const dim = (dimmed) => () =>
      dots.forEach((dot) => dot.classList.toggle("dim", dimmed && dot.dataset.of !== sense.dataset.rank));
    on(sense, "pointerenter", dim(true));
    on(sense, "pointerleave", dim(false));
  }
}

const tagged = $("#tagged");
if (tagged) {
  const words = $$("button", tagged);
  let latest;
  rove(tagged, words);
  on(tagged, "submit", async (event) => {
    event.preventDefault();
    const address = (latest = `/tag?${new URLSearchParams(new FormData(tagged, event.submitter))}`);
    words.forEach((word) => (word.ariaPressed = String(word === event.submitter)));
    $("#explanation").ariaBusy = "true";
    const explanation = (await fetchPage(`${address}&alone=1`)).body;
    if (address !== latest) return;
    $("#explanation").ariaBusy = "false";
    if (!$(".candidates", explanation)) return location.assign(address);
    $("#explanation").replaceChildren(...explanation.childNodes);
    $("#explanation").scrollTop = 0;
    $(".candidates li")?.scrollIntoView({ block: "nearest" });
    history.replaceState(null, "", address);
  });
}
