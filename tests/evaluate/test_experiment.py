import pytest


@pytest.fixture
def folder(data, tmp_path, monkeypatch):
    """The current folder, with part of the treebank under the thesis's default name."""
    with (data / "pdt/train.txt").open(encoding="utf-8") as file:
        (tmp_path / "pdt1_cleaned").write_text("".join(file.readlines(300_000)), "utf-8")
    monkeypatch.chdir(tmp_path)
    return tmp_path


def test_it_equals_splitting_indexing_and_evaluating(cli, folder):
    development, final = cli(
        *("experiment", "-matrixType", 1, "-stopWordsRemoval", "y", "-mergeLexicalVariants", "y"),
        *("-evaluationContextWindowSize", 7, "-upBoarderForNumberOfMeanings", 2, "--json"),
    ).records
    log = (folder / "log" / "PMI_STOP+MERGE_1s_7w_2m").read_text("utf-8")
    assert cli("split", "pdt1_cleaned", "-o", "parts").status == 0
    analysis = ("--language", "cs", "--no-lowercase", "--stop-words", "--merge-variants")
    model = ("--model", "pmi", "--window", 7, "--senses", 2, "--no-backoff", "--json")
    for phase, *train, test in (development, "train", "dev"), (final, "train", "dev", "test"):
        cli("index", *(f"parts/{name}.txt" for name in train), "-o", test, *analysis)
        (record,) = cli("evaluate", test, f"parts/{test}.txt", *model).records
        assert (phase["correct"], phase["attempted"]) == (record["correct"], record["attempted"])
        assert f"precision: {100 * record['precision']:.2f}" in log


@pytest.mark.parametrize(
    ("flags", "name"),
    [
        ("", "TFIDF_NO_1s_3w_2+m"),
        ("-numberOfSentencesInLuceneDoc 5 -lowercase Y", "TFIDF_LOWCASE_5s_3w_2+m"),
        ("-numberOfWordsInDocument 2 -stemming y -matrixType 2", "RI_STEM_2w_3w_2+m"),
        ("-numberOfWordsInDocument -1", "TFIDF_NO_1s_3w_2+m"),
    ],
)
def test_the_log_is_named_for_the_flags(cli, folder, flags, name):
    assert name in cli("experiment", *flags.split(), "-upBoarderForNumberOfMeanings", "2+").out
    assert [path.name for path in (folder / "log").iterdir()] == [name]


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        ("-inputFilePath nowhere", "-inputFilePath"),
        ("-stemming perhaps", "-stemming takes y or n"),
        ("-upBoarderForNumberOfMeanings 40", "no word with 40 senses"),
        ("--logs pdt1_cleaned", "not a writable folder"),
    ],
)
def test_bad_flags_are_named(cli, folder, flags, message):
    assert message in cli("experiment", *flags.split()).err
    assert not (folder / "log").exists()
