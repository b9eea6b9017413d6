import csv
import io
import os
import signal
import time
from concurrent.futures import ThreadPoolExecutor

import pytest
from fastapi import HTTPException, UploadFile

from sensedex import Index, SensedexError
from sensedex.web import limits
from sensedex.web.processes import Job
from sensedex.web.runs import Plan, Runs

ENDLESS = """
import os, pathlib, time
from sensedex.vectors.model import Model

class Endless(Model):
    def fit(self, view):
        pathlib.Path(f"{os.getpid()}.pid").touch()
        time.sleep(300)

    def score(self, batch):
        return batch.count
"""


@pytest.mark.parametrize("uploaded", [False, True])
def test_the_report_is_the_commands(sample, sample_test, cli, tmp_path, uploaded):
    files = {"test": (sample_test.name, sample_test.read_bytes())} if uploaded else None
    run = sample.start_run(files, model=["tfidf", "mfs"], on="file" if files else "folds", folds=3)
    test, report = [sample_test] if uploaded else ["--folds=3"], tmp_path / "report.html"
    cli("evaluate", sample.index.path, *test, "-m", "tfidf", "-m", "mfs", "--report", report)
    assert "<iframe" in sample.when_ready(run).text
    assert sample.get(f"{run}/report.html").text == report.read_text("utf-8")
    (best,) = cli(
        "evaluate", sample.index.path, *test, "-m", "tfidf", "--errors", "--limit=0", "--json"
    ).records
    saved = csv.DictReader(io.StringIO(sample.get(f"{run}/errors.csv").content.decode("utf-8-sig")))
    assert [row["source"] for row in saved] == [error["source"] for error in best["errors"]]


def test_the_seed_deals_the_folds_and_the_scope_is_named(serve, sample_index, cli, tmp_path):
    report, options = tmp_path / "report.html", ["--model=mfs", "--seed=3"]
    cli("evaluate", sample_index.path, *options, "--model=ri", "--senses=2+", "--report", report)
    with serve(sample_index, *options) as served:
        served.when_ready(run := served.start_run(model=["mfs", "ri"], senses="2+", folds=5))
        assert served.get(f"{run}/report.html").text == report.read_text("utf-8")
        assert "on 5 folds, only words with 2+ senses" in served.get("/evaluate").text
    assert "seed 3), only words with 2+ senses</h1>" in report.read_text("utf-8")


def test_an_upload_has_its_word_tags_read_and_its_notices_kept(sample):
    text = b"We sat on the bank-river.\nThe bank-money lent it.\nA bank-muddy.\n" * 2
    run = sample.start_run({"test": ("a.txt", text)}, model="mfs", on="file")
    assert "<iframe" in sample.when_ready(run).text
    report = sample.get(f"{run}/report.html").text
    assert "Evaluation on a.txt, trained on workbench-sample" in report
    assert 'class="notice">a.txt' in report


class Quick:
    """Stands in for a `Job`, and fails if it is given a test file."""

    stopped = False

    def __init__(self, function, index, plan, test, *others):
        self.test = test

    def run(self):
        if self.test:
            raise SensedexError("a wrong file")
        return "mfs, F1 50"


def test_failed_runs_push_out_no_report(monkeypatch):
    monkeypatch.setattr("sensedex.web.runs.Job", Quick)
    runs, plan = Runs(), Plan({}, None, None, None, 0)

    def finish(test=None):
        run = runs.start(None, plan, test, None)
        wait_until(lambda: run.ended)
        return run.id

    report = finish()
    failed = [finish(UploadFile(io.BytesIO(), filename="a")) for _ in range(limits.KEPT_RUNS + 2)]
    assert runs.get(report).state == "done"
    with pytest.raises(HTTPException, match="the latest 20 reports"):
        runs.get(failed[0])
    with pytest.raises(HTTPException, match="until the server stops"):
        runs.get("of-another-server")
    runs.close()


def test_a_job_on_a_rebuilt_index_says_so(tmp_path):
    (tmp_path / "a.txt").write_text("a bank-1 loan\na bank-2 river\n")
    job = Job(repr, Index.build(tmp_path / "a.txt", tmp_path / "index"))
    Index.build(tmp_path / "a.txt", tmp_path / "index", force=True)
    with ThreadPoolExecutor(1) as thread, pytest.raises(SensedexError, match=r"^the index was"):
        thread.submit(job.run).result()


def test_a_bad_upload_is_explained_and_its_name_is_no_path(sample, tmp_path):
    name = f"../../../../../..{tmp_path}/notes.txt"
    run = sample.start_run({"test": (name, b"No sense is marked here.")}, model="mfs", on="file")
    assert 'role="alert">notes.txt: next to no sense tags' in sample.when_ready(run).text
    assert not list(tmp_path.iterdir())
    assert sample.get(f"{run}/report.html").status_code == 404


def test_a_remedy_names_the_forms_field(sample):
    table = "sentence,word,sense\nBřeh a bank.,bank,river\n".encode("cp1250")
    run = sample.start_run({"test": ("old.csv", table)}, model="mfs", on="file")
    assert "fill in “Encoding”" in sample.when_ready(run).text


def test_long_work_blocks_nothing_is_bounded_and_ends_with_the_server(
    serve, sample_index, tmp_path
):
    (tmp_path / "endless.py").write_text(ENDLESS)
    (temporary := tmp_path / "temporary").mkdir()
    how = {"cwd": tmp_path, "env": os.environ | {"TMPDIR": str(temporary)}}
    with serve(sample_index, "--model", "endless.Endless", **how) as served:
        runs = [served.start_run(model="Endless") for _ in range(limits.UNFINISHED_RUNS)]
        assert served.post("/evaluate", data={"model": "mfs"}).status_code == 429
        assert "Preparing Endless" in served.get("/tag?text=the+bank").text
        assert served.post("/api/tag", json={"text": "the bank", "model": "mfs"}).json()
        assert served.get("/word?q=bank").status_code == 200
        assert "Running for" in served.get(runs[0]).text
        assert "Waiting for an earlier run" in served.get(runs[1]).text

        wait_until(lambda: len(list(tmp_path.glob("*.pid"))) == 2)  # the tagger's, and a run's
        for run in runs[1], runs[0]:
            assert "was stopped" in served.post(f"{run}/stop", follow_redirects=True).text
        wait_until(lambda: "Running for" in served.get(runs[2]).text)
        assert "was stopped" in served.get(runs[1]).text
    assert served.process.returncode == 0
    assert not list(temporary.iterdir())
    for worker in tmp_path.glob("*.pid"):
        with pytest.raises(ProcessLookupError):
            os.kill(int(worker.stem), 0)


def test_ctrl_c_stops_the_server_and_its_work_quietly(serve, sample_index):
    with serve(sample_index, start_new_session=True) as served:
        served.start_run(model="mfs")
        os.killpg(served.process.pid, signal.SIGINT)
        assert served.process.wait(30) == 0


def wait_until(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.05)


def test_a_test_of_other_senses_is_refused_and_advice_is_for_the_page(sample):
    table = b"sentence,word,sense\nThe bank flooded.,bank,bn:0001n\n"
    run = sample.start_run({"test": ("other.csv", table)}, model="mfs", on="file")
    assert 'role="alert">other.csv does not fit the index' in sample.when_ready(run).text
    run = sample.start_run({"test": ("notes.txt", b"No sense here.")}, model="mfs", on="file")
    assert "unlabelled" not in sample.when_ready(run).text
