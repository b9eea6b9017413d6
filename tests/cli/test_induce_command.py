import csv
import io
import random
from importlib.resources import files

import pytest

from sensedex import Index
from sensedex.vectors.induction.induce import induce

TOPICS = {
    "bird": "marshes nest wading eggs feathers beak flock reeds heron flies",
    "machine": "steel cable hoist tower girder operator concrete lifts tonnes site",
}


def sentences(topic, count):
    words, chance = TOPICS[topic].split(), random.Random(topic)
    shape = "The {} and the {} of the crane were by a {} in the {} with its {}."
    return [shape.format(*chance.sample(words, 5)) for _ in range(count)]


ROWS = [(s, "bird") for s in sentences("bird", 60)]
ROWS += [(s, "machine") for s in sentences("machine", 40)]


def write_table(path, header, rows):
    with path.open("w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows([header, *rows])
    return path


@pytest.fixture
def raw(cli, tmp_path):
    table = write_table(tmp_path / "texts.csv", ["text", "topic"], ROWS)
    assert cli("index", table, "--text-field", "text", "-o", tmp_path / "raw").status == 0
    return tmp_path / "raw"


def test_groups_have_names_shares_examples_and_wordnets_senses(cli, raw, data):
    result = cli("induce", raw, "crane", "--json", "--wordnet", data / "wordnet-3.0")
    assert "much weaker" in result.err
    for group, topic, share in zip(result.records, TOPICS, (0.6, 0.4), strict=True):
        assert group["share"] == share
        assert set(group["sense"].split("-")) < set(TOPICS[topic].split())
        assert [example["match"] for example in group["examples"]] == ["crane"] * 3
    assert result.records[0]["sense_key"] == "crane%1:05:00::"
    assert result.records[1]["sense_key"] == "crane%1:06:00::"


def test_a_rare_senses_group_is_not_likened_to_the_common_sense(cli, data, tmp_path):
    cli("index", files("sensedex.indexer") / "data/documents.csv", "-o", index := tmp_path / "mice")
    options = "--senses", 2, "--json", "--wordnet", data / "wordnet-3.0"
    groups = cli("induce", index, "mouse", *options).records
    synsets = {"keyboard" in group["sense"]: group["synset"] for group in groups}
    assert synsets[False] == "mouse.n.01"
    assert synsets[True] in ("", "mouse.n.04")


def test_a_subcorpus_with_one_sense_gets_one_group(cli, raw):
    [group] = cli("induce", raw, "crane", "--where", "topic=bird", "--json").records
    assert (group["occurrences"], group["share"]) == (60, 1)


def test_saved_groups_serve_senses_search_and_tag(cli, raw, tmp_path):
    cli("induce", raw, "crane", "--senses", 5, "--save")
    bird, machine = cli("induce", raw, "crane", "--save", "--json").records
    saved = cli("senses", raw, "crane", "--json").records
    assert [(x["sense"], x["occurrences"]) for x in saved] == [
        (bird["sense"], 60),
        (machine["sense"], 40),
    ]
    assert len(cli("search", raw, machine["query"], "--json", "--limit", 0).records) == 40
    assert set(Index(raw).corpus.origins()) == {"model:induce"}
    (text := tmp_path / "new.txt").write_text("A steel cable hung from the crane on the tower.")
    assert [x["sense"] for x in cli("tag", raw, text, "--json").records] == [machine["sense"]]


def test_the_table_of_occurrences_is_read_back_as_a_models_labels(cli, raw, tmp_path):
    out = cli("induce", raw, "crane", "--csv").out
    (table := tmp_path / "groups.csv").write_text(out, encoding="utf-8", newline="")
    assert cli("index", table, "-o", tmp_path / "back").status == 0
    corpus, rows = Index(tmp_path / "back").corpus, list(csv.DictReader(io.StringIO(out[1:])))
    assert [(row["sentence"], row["topic"]) for row in rows] == ROWS
    assert list(corpus.gold_label) == [row["sense"] for row in rows]
    assert set(corpus.origins()) == {"model:induce"}


def test_gold_labels_change_no_group_and_are_not_replaced(cli, tmp_path):
    answers = []
    for name, sense in {"true": "{topic}", "wrong": "s{third}", "same": "x"}.items():
        rows = [
            (f"t{n}", text, "crane", sense.format(topic=topic, third=n % 3))
            for n, (text, topic) in enumerate(ROWS)
        ]
        table = write_table(tmp_path / "table.csv", ["id", "sentence", "word", "sense"], rows)
        cli("index", table, "-o", tmp_path / name)
        result = cli("induce", tmp_path / name, "--answers", tmp_path / "answers", "--save")
        assert "the other 100 keep their labels" in result.err
        answers.append((result.out, (tmp_path / "answers").read_text()))
    assert answers[0] == answers[1] == answers[2]
    (gold := tmp_path / "gold").write_text("".join(f"t{n} {x[1]}\n" for n, x in enumerate(ROWS)))
    assert cli("score", gold, tmp_path / "answers", "--clusters", "--json").records[0]["ari"] == 1


def test_occurrences_beyond_the_sample_join_the_nearest_group(raw, monkeypatch):
    monkeypatch.setattr("sensedex.vectors.induction.induce.SAMPLE", 40)
    monkeypatch.setattr("sensedex.vectors.induction.induce._BLOCK", 25)
    assert induce(raw, "crane").group.tolist() == [0] * 60 + [1] * 40


def test_one_group_can_be_split(raw):
    whole = induce(raw, "crane")
    tokens = whole.occurrences.target_token[whole.group == 1]
    parts = induce(raw, "crane", senses=2, among=tokens)
    assert parts.occurrences.target_token.tolist() == tokens.tolist()
    assert len({group.sense for group in parts}) == 2


@pytest.mark.parametrize("text", ["Crane", "Crane. Crane. Crane!", "A crane flew."])
def test_a_word_with_next_to_no_context_is_one_group(cli, tmp_path, text):
    (tmp_path / "a.txt").write_text(text)
    cli("index", tmp_path / "a.txt", "-o", tmp_path / "tiny")
    result = cli("induce", tmp_path / "tiny", "crane", "--senses", 3, "--json")
    assert [group["share"] for group in result.records] == [1]
    assert "too few different contexts for --senses 3" in result.err


@pytest.mark.parametrize(
    ("arguments", "message"),
    [([], "name the words"), (["crame"], "crane"), (["crane", "--senses", 99], "from 1 to 50")],
)
def test_mistakes_are_named(cli, raw, arguments, message):
    result = cli("induce", raw, *arguments)
    assert result.status == 1
    assert message in result.err


def test_the_answers_do_not_replace_a_source(cli, raw, tmp_path):
    assert "inputs" in cli("induce", raw, "crane", "--answers", tmp_path / "texts.csv").err
