"""Whatever happens to a command, it gives no wrong answer, no traceback and no half of a file."""

import json
import os
import random
import shutil
import signal
import subprocess
import sys
import tempfile
from pathlib import Path

import pytest

from sensedex.indexer import Index, read_corpus

ROWS = """sentence,word,sense
We fished from the muddy bank.,bank,břeh
Reeds line the river bank.,bank,břeh
The bank of the river is steep.,bank,břeh
The bank refused the loan.,bank,money
My bank pays interest on a loan.,bank,money
A café owes the bank money.,bank,money
"""
TEXT = "Our café's bank refused the loan.\n"
INDEX, TABLE, NEW = "./můj index", "mé věty.csv", "nový text.txt"
OUT = "můj výstup"

WRITERS = {
    "tagged text": ["tag", INDEX, NEW, "-m", "tfidf", "--json", "-o", OUT],
    "export": ["export", INDEX, "-m", "tfidf", "-o", OUT],
    "answers": ["evaluate", INDEX, "-m", "tfidf", "--answers", OUT],
    "report": ["curve", INDEX, "-m", "mfs", "--shares", "50,100", "--report", OUT],
    "results": ["tune", INDEX, "--grid", "window=1,2", "--restart", "--results", OUT],
}
READERS = [
    ["info", INDEX],
    ["stats", INDEX, "bank"],
    ["search", INDEX, "river AND bank"],
    ["collocations", INDEX, "bank"],
    ["senses", INDEX, "bank"],
    ["similar", INDEX, "river", "-m", "tfidf"],
    ["export", INDEX, "-m", "tfidf", "-o", "vectors.txt"],
    ["evaluate", INDEX, TABLE, "-m", "tfidf"],
    ["tune", INDEX, TABLE, "--grid", "window=1", "--restart"],
    ["curve", INDEX, TABLE, "-m", "mfs", "--shares", "100"],
    ["tag", INDEX, NEW, "-m", "bayes"],
    ["explain", INDEX, "bank", TEXT, "-m", "pmi"],
]

# Sends itself a signal when the output's draft is about to take its name.
AT_RENAME = """
import os, sys
def stop(event, arguments):
    if event == "os.rename" and str(arguments[1]).endswith({name!r}):
        os.kill(os.getpid(), {signal})
sys.addaudithook(stop)
"""
NO_ROOM = "import resource; resource.setrlimit(resource.RLIMIT_FSIZE, (20, 20))"

# Ctrl-C goes to every process of the terminal's group.
PRESSING = """
import os, signal, time
from sensedex.vectors import Model
class CtrlC(Model):
    def score(self, batch):
        os.killpg(0, signal.SIGINT)
        time.sleep(60)
"""


def prepare(folder):
    (folder / TABLE).write_text(ROWS, "utf-8")
    (folder / NEW).write_text(TEXT, "utf-8")
    Index.build(read_corpus(TABLE), INDEX)


@pytest.fixture(autouse=True)
def here(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    prepare(tmp_path)
    Path(OUT).write_text("")


def start(arguments, setup="", **env):
    program = f"{setup}\nfrom sensedex.cli.main import main\nmain()"
    pipes = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.PIPE)
    command = [sys.executable, "-B", "-c", program, *arguments]
    return subprocess.Popen(
        command, env=os.environ | env, encoding="utf-8", start_new_session=True, **pipes
    )


def finish(process, text=""):
    try:
        out, err = process.communicate(text, timeout=120)
    except subprocess.TimeoutExpired:
        os.killpg(process.pid, signal.SIGKILL)  # its own group, with any workers that it left
        raise
    assert "Traceback" not in err
    return process.returncode, out, err


def files(folder="."):
    return {path: path.read_bytes() for path in Path(folder).rglob("*") if path.is_file()}


def outside_the_index():
    return {path: data for path, data in files().items() if not path.is_relative_to(INDEX)}


@pytest.mark.parametrize("kind", WRITERS)
def test_a_kill_leaves_the_earlier_file_and_the_next_run_works(cli, kind):
    ended = finish(start(WRITERS[kind], AT_RENAME.format(name=OUT, signal=int(signal.SIGKILL))))
    assert ended[0] == -signal.SIGKILL
    assert Path(OUT).read_text() == ""
    assert cli(*WRITERS[kind]).status == 0
    assert Path(OUT).stat().st_size > 20


@pytest.mark.parametrize("kind", WRITERS)
def test_a_full_disk_names_the_file_and_leaves_it_as_it_was(kind):
    before = outside_the_index()
    status, _, err = finish(start(WRITERS[kind], NO_ROOM))
    if kind == "results":
        assert (status, f"cannot save results in {OUT}" in err) == (0, True)
    else:
        assert (status, err.splitlines()[-1]) == (1, f"error: {OUT}: File too large")
    assert outside_the_index() == before


CHANGERS = {
    "relabel": ["relabel", INDEX, "bank", "money", "--to", "firm"],
    "induce": ["induce", INDEX, "bank", "--senses", "1", "--save"],
    "metadata": ["index", "-o", INDEX, "--append", "--metadata", "meta.csv"],
    "glossary": ["index", "glossary.csv", "-o", INDEX, "--append"],
}
MISHAPS = {
    "kill": AT_RENAME.format(name="manifest.json", signal=int(signal.SIGKILL)),
    "full disk": NO_ROOM,
    # The store of labels fits in this, and the new generation does not.
    "nearly full disk": NO_ROOM.replace("20, 20", "50_000, 50_000"),
}


@pytest.mark.parametrize("mishap", MISHAPS)
@pytest.mark.parametrize("kind", CHANGERS)
def test_a_change_to_an_index_is_made_whole_or_not_at_all(cli, kind, mishap):
    def contents():
        corpus = Index(INDEX).corpus
        return [*corpus.gold_label, *corpus.origins(), *corpus.text_metadata, *corpus.glossary]

    Path("meta.csv").write_text(f"file,genre\n{NEW},news\n", "utf-8")
    Path("glossary.csv").write_text("word,sense,gloss\nbank,tilt,to lean\n")
    Path(NEW).write_text(TEXT + "And so on. " * 5000, "utf-8")
    Index(INDEX).append(NEW)
    before = contents()
    status, _, err = finish(start(CHANGERS[kind], MISHAPS[mishap]))
    if kind == "induce" and not status:  # it leaves the new generation to the next command
        status, _, err = finish(start(["info", INDEX], MISHAPS[mishap]))
    assert status == (-signal.SIGKILL if mishap == "kill" else 1)
    if kind in ("relabel", "induce") and mishap != "full disk":
        assert mishap == "kill" or "the labels are saved" in err
    else:
        assert contents() == before
        assert cli(*CHANGERS[kind]).status == 0
    assert contents() != before
    assert (len(list(Path(INDEX).glob("generation-*"))), list(Path().rglob("*.part"))) == (1, [])


def test_a_kill_while_a_cache_is_written_changes_no_answer(cli):
    tag = ["tag", INDEX, NEW, "-m", "lsa", "--json"]
    shutil.copytree(INDEX, "./untouched")
    ended = finish(start(tag, AT_RENAME.format(name=".arrays", signal=int(signal.SIGKILL))))
    assert ended[0] == -signal.SIGKILL
    assert cli(*tag).records == cli("tag", "./untouched", *tag[2:]).records != []


@pytest.mark.parametrize(
    "command",
    [
        ["tag", INDEX, NEW, "-o", OUT],
        ["evaluate", INDEX, "--answers", OUT],
        ["evaluate", INDEX, "--report", OUT, "--jobs", "2"],
        ["tune", INDEX, "--grid", "stem=y,n", "--language", "en", "--results", OUT],
    ],
    ids=["tag", "evaluate", "evaluate in processes", "tune"],
)
def test_ctrl_c_ends_quietly_and_leaves_nothing(command):
    Path("pressing.py").write_text(PRESSING)
    before = outside_the_index()
    setup = "import signal; signal.signal(signal.SIGINT, signal.default_int_handler)"
    process = start([*command, "-m", "pressing.CtrlC"], setup, PYTHONDONTWRITEBYTECODE="1")
    assert finish(process)[:2] == (130, "")
    assert outside_the_index() == before


# Every Python process runs `sitecustomize` first, so these hold each race open.
RACES = {
    "while a worker starts": """
if "LokyProcess-2" in sys.orig_argv:
    os.killpg(0, signal.SIGINT)
""",
    "while a worker is launched": """
def press(event, arguments):  # the worker exists, and is about to be sent what it should run
    if event == "open" and isinstance(arguments[0], int):
        sys.setprofile(lambda frame, event, _: event == "return" and launched(frame))
def launched(frame):
    if frame.f_code.co_name == "_launch":
        sys.setprofile(None)
        os.kill(os.getpid(), signal.SIGINT)
        time.sleep(0.2)
if "evaluate" in sys.orig_argv:
    threading.Thread(target=time.sleep, args=[600], daemon=True).start()  # as BLAS has
    sys.addaudithook(press)
""",
    "again while the workers are stopped": """
def press(event, arguments):
    if event == "os.kill" and arguments[1] == signal.SIGKILL:
        time.sleep(0.2)
        os.kill(os.getpid(), signal.SIGINT)
        time.sleep(0.5)
sys.addaudithook(press)
""",
}


@pytest.mark.parametrize("moment", RACES)
def test_ctrl_c_at_the_worst_moment_leaves_no_worker(moment):
    """A worker that is left keeps the pipes open, so `finish` would not return."""
    Path("pressing.py").write_text(PRESSING)
    Path("sitecustomize.py").write_text(f"import os, signal, sys, threading, time{RACES[moment]}")
    path = os.pathsep.join([str(Path.cwd()), *filter(None, [os.environ.get("PYTHONPATH")])])
    setup = "import signal; signal.signal(signal.SIGINT, signal.default_int_handler)"
    command = ["evaluate", INDEX, "--jobs", "2", "-m", "pressing.CtrlC"]
    assert finish(start(command, setup, PYTHONPATH=path)) == (130, "", "")


def test_two_processes_derive_one_cache_and_agree(cli):
    tag = ["tag", INDEX, NEW, "--json"]
    first, second = map(finish, [start(tag), start(tag)])
    assert first == second == (0, cli(*tag).out, "")
    assert json.loads(first[1])["sense"] == "money"
    assert {path.suffix for path in Path(INDEX).glob("*/cache/*")} - {".lock"} == {".arrays"}


# Permissions do not stop root, who becomes nobody once a first run has imported all that it needs.
AS_A_READER = """
import contextlib, io, os, sys
from sensedex.cli.main import run
from sensedex.indexer.support import source_code
if os.getuid() == 0:
    source_code.source_digest = lambda *_: "code"  # the package may be in a folder of root's own
    cache, os.environ["SENSEDEX_CACHE"] = os.environ["SENSEDEX_CACHE"], os.path.abspath("roots")
    with contextlib.redirect_stdout(io.StringIO()):
        run([sys.argv[1], "./writable", *sys.argv[3:]])
    os.environ["SENSEDEX_CACHE"] = cache
    os.setuid(65534)
"""


@pytest.mark.parametrize("cache_mode", [0o777, 0o555], ids=["with a cache", "without"])
def test_a_read_only_index_tags_as_any_other(cli, monkeypatch, cache_mode):
    with tempfile.TemporaryDirectory() as name:  # pytest's own folders admit no other user
        folder = Path(name)
        monkeypatch.chdir(folder)
        prepare(folder)
        shutil.copytree(INDEX, "writable")
        (folder / "cache").mkdir()
        for path in (folder, folder / NEW, folder / INDEX, *(folder / INDEX).rglob("*")):
            path.chmod(0o555)
        (folder / "cache").chmod(cache_mode)
        before, tag = files(INDEX), [NEW, "-m", "lsa", "--json"]
        process = start(["tag", INDEX, *tag], AS_A_READER, SENSEDEX_CACHE=f"{folder}/cache")
        assert finish(process)[:2] == (0, cli("tag", "./writable", *tag).out)
        assert files(INDEX) == before
        assert bool(files("cache")) == (cache_mode == 0o777)


@pytest.mark.parametrize("command", READERS, ids=lambda command: command[0])
def test_damage_is_one_line_of_error_or_changes_nothing(cli, command):
    expected, refused = cli(*command, "--json").records, 0
    places = random.Random(0)
    for path, whole in sorted(files(INDEX).items()):
        if len(whole) < 2:
            continue
        at = places.randrange(len(whole))
        for data in whole[: len(whole) // 2], whole[:at] + bytes([whole[at] ^ 4]) + whole[at + 1 :]:
            path.write_bytes(data)
            result = cli(*command, "--json")
            if result.status:
                assert "damaged" in result.err.splitlines()[-1]
                refused += 1
            else:
                assert result.records == expected
        path.write_bytes(whole)
    assert refused >= 2


def test_the_c_locale_changes_nothing(cli):
    _, out, _ = finish(start(["tag", INDEX, "-m", "mfs", "--json"], LC_ALL="C"), "Žluťoučký bank")
    assert (json.loads(out)["start"], json.loads(out)["sense"]) in [(10, "břeh"), (10, "money")]
    search = ["search", INDEX, "café OR břeh", "--json"]
    assert finish(start(search, LC_ALL="C"))[1] == cli(*search).out != ""


def test_a_file_name_in_another_encoding_can_be_written_about(cli):
    name = shutil.copy(TABLE, os.fsdecode(b"v\xecty.csv"))
    assert cli("tag", INDEX, name, "-m", "mfs", "-o", "tags.csv").status == 0
    assert read_corpus("tags.csv").targets == 6


@pytest.mark.parametrize("kind", WRITERS)
def test_no_output_replaces_the_corpus_or_lands_in_an_index(cli, kind, tmp_path, monkeypatch):
    shutil.copytree(INDEX, "other")
    Path("elsewhere").mkdir()
    before = files(tmp_path)
    for name in f"{INDEX}/new", f"{INDEX}/manifest.json", "other/manifest.json":
        assert "inside the index" in cli(*WRITERS[kind][:-1], name).err
    assert "one of the inputs" in cli(*WRITERS[kind][:-1], TABLE).err
    monkeypatch.chdir("elsewhere")
    moved = [f"../{word}" if word in (INDEX, NEW) else word for word in WRITERS[kind][:-1]]
    assert "one of the inputs" in cli(*moved, f"../{TABLE}").err
    assert files(tmp_path) == before


@pytest.mark.parametrize(
    "command",
    [
        ["index", TABLE, "-o"],
        ["split", TABLE, "-o"],
        ["experiment", "-inputFilePath", TABLE, "--logs"],
    ],
    ids=lambda command: command[0],
)
def test_no_folder_is_made_in_an_index(cli, command):
    assert "inside the index" in cli(*command, f"{INDEX}/new", "--language", "en").err
    assert not Path(INDEX, "new").exists()


def test_a_corpus_on_standard_input_is_an_input_too():
    shutil.copy(TABLE, "more.csv")
    with Path("more.csv").open("a") as file:
        file.write("A bank.,bank,money\n")
    setup = "import os; os.dup2(os.open('more.csv', os.O_RDONLY), 0)"
    assert "one of the inputs" in finish(start(["tag", INDEX, "-o", "more.csv"], setup))[2]


def test_an_output_keeps_its_permissions_and_may_have_a_long_name(cli):
    path = Path("n" * 250)
    path.touch(0o600)
    assert cli("tag", INDEX, NEW, "-m", "mfs", "-o", path).status == 0
    assert (path.stat().st_mode & 0o777, "bank" in path.read_text("utf-8")) == (0o600, True)
