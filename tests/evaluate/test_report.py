import csv
from collections import Counter
from concurrent.futures import ThreadPoolExecutor

import pytest
from lxml import html

from sensedex.evaluate.comparison import Comparison
from sensedex.evaluate.diagnosis import mistakes
from sensedex.evaluate.drawing.plots import interval_plot
from sensedex.evaluate.report import evaluation_report
from sensedex.evaluate.trials import Bench

MARKUP = "<script>alert(1)</script>"
RECORD = {"f1": 0.7, "ci95": [0.6, 0.8], "baselines": {"mfs": 0.5}}


def page(path):
    return html.fromstring(path.read_text("utf-8"))


def test_the_report_holds_the_results_and_loads_nothing(sample):
    results = Bench.of(sample).evaluate(["tfidf", "mfs"])
    report = evaluation_report(Comparison(results))
    tree = html.fromstring(report.html())
    assert {"Models", "By word", "Calibration", "Confusion matrices", "Errors"} < set(
        tree.xpath("//h2/text()")
    )
    assert len(tree.xpath("//svg")) == 3
    assert f"{100 * results[0].f1:.2f}" in tree.xpath("//section[1]//td/text()")
    assert not tree.xpath("//script | //link | //*[@src]")
    assert all(link.startswith("#") for *_, link, _ in tree.iterlinks())


def test_words_go_by_their_errors_and_senses_have_glosses(sample):
    bench = Bench.of(sample)
    (result,) = bench.evaluate(["mfs"])
    report = evaluation_report(Comparison([result]), words=["bass"], view=bench.view)
    errors = Counter(mistake.word for mistake in mistakes(result))
    sections = {section.title: section for section in report.sections}
    listed = [(row["word"], int(row["errors"])) for row in sections["By word"].rows]
    assert dict(listed) == errors
    assert [count for _, count in listed] == sorted(errors.values(), reverse=True)
    assert len(sections["Errors on bass"].mistakes) == errors["bass"]
    tree = html.fromstring(report.html())
    for kind in ("matrix", "errors"):
        assert "the sloping land" in "".join(tree.xpath(f"//table[@class='{kind}']//small/text()"))


def test_markup_in_a_corpus_or_a_file_name_is_shown_as_text(cli, tmp_path):
    table, key = tmp_path / "a<b>.csv", tmp_path / "<i>$^$.key"
    rows = [(f"{MARKUP} bank {n}", "bank", MARKUP if n % 3 else '"><u>') for n in range(12)]
    with table.open("w", newline="") as file:
        csv.writer(file).writerows([("sentence", "word", "sense"), *rows])
    cli("index", table, "-o", tmp_path / "index")
    run = ("evaluate", tmp_path / "index", table, "--model", "mfs")
    cli(*run, "--answers", key)
    assert cli(*run, "--compare", key, "--report", tmp_path / "r.html").status == 0
    tree = page(tmp_path / "r.html")
    assert not tree.xpath("//script | //b | //i | //u")
    assert MARKUP in tree.xpath("//table[@class='errors']")[0].text_content()
    assert key.name in tree.xpath("//svg//text/text()")


@pytest.mark.parametrize("name", [r"$\nosuch{x}$", "_hidden", "語義", MARKUP])
def test_a_label_in_a_plot_is_only_text(name):
    assert name in html.fromstring(interval_plot({name: RECORD})).itertext()


def test_threads_draw_the_same_plots_as_one():
    records = [{f"$model {n}$": RECORD} for n in range(4)]
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(interval_plot, records)) == list(map(interval_plot, records))


@pytest.mark.parametrize(
    ("arguments", "axis"),
    [
        (["tune", "--grid", "window=1-3"], "window (terms either side)"),
        (["curve", "--shares", "50,100"], "share of the labels"),
    ],
)
def test_tune_and_curve_plot_their_results(cli, sample, sample_test, tmp_path, arguments, axis):
    report = ("--model", "tfidf", "--report", tmp_path / "r.html")
    assert cli(*arguments, sample.path, sample_test, *report).status == 0
    assert axis in page(tmp_path / "r.html").xpath("//svg//text/text()")


def test_the_terminal_gives_wordnet_senses_by_number_and_gloss(cli, semcor, tmp_path):
    (tmp_path / "a.csv").write_text("sentence,word,sense\nA steep bank.,bank.n,bank%1:17:00::\n")
    asked = ("--model=first-sense", "--errors", "--confusion=bank.n")
    shown = cli("evaluate", semcor.path, tmp_path / "a.csv", *asked).out
    assert (shown.count("n.1 sloping land"), shown.count("n.3 a long ridge")) == (2, 2)


def test_an_error_runs_the_way_that_most_of_its_letters_do(cli, tmp_path):
    rows = "".join(f"IBM ספר חדש מאוד {n},ספר,{'ab'[n % 3 == 0]}\n" for n in range(6))
    (table := tmp_path / "t.csv").write_text(f"sentence,word,sense\n{rows}", "utf-8")
    cli("index", table, "-o", tmp_path / "index")
    cli("evaluate", tmp_path / "index", table, "--model", "mfs", "--report", tmp_path / "r.html")
    assert set(page(tmp_path / "r.html").xpath("//td[mark]/@dir")) == {"rtl"}
