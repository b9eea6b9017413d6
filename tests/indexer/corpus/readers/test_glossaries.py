import json

import pytest

from sensedex.indexer import Index, SensedexError, read_corpus
from sensedex.indexer.corpus import Entry
from sensedex.indexer.support import InputError

ENTRIES = (Entry("PC", "personal computer", "a desktop machine"), Entry("PC", "police café"))
CLEAN = "word,sense,gloss\nPC,personal computer,a desktop machine\nPC,police café,\n"
FILES = {
    "clean.csv": CLEAN,
    "excel.csv": "\ufeff" + CLEAN.replace(",", ";").replace("\n", "\r\n"),
    "tabs.txt": CLEAN.replace(",", "\t"),
    "decomposed.csv": CLEAN.replace("é", "e\u0301"),
    "titled.csv": "Our terms\n\n"
    + CLEAN.replace("word,sense,gloss", "Acronym,EXPANSION,Definition"),
    "headed-runs.csv": CLEAN.replace("PC,police café,", ",,\n,police café,NA\nPC,Police Café,"),
    "lines.jsonl": "\n".join(
        json.dumps({"word": word, "sense": label, "gloss": gloss}) for word, label, gloss in ENTRIES
    ),
}


@pytest.mark.parametrize("name", FILES)
def test_a_glossary_reads_the_same_however_it_was_saved(tmp_path, name):
    (tmp_path / name).write_bytes(FILES[name].encode())
    corpus = read_corpus(tmp_path / name)
    assert (corpus.glossary, corpus.sentences) == (ENTRIES, 0)
    assert [source.format for source in corpus.sources] == ["glossary"]


def test_examples_under_an_unknown_heading_are_not_dropped_as_if_from_a_glossary(tmp_path):
    path = tmp_path / "table.csv"
    path.write_text("Beispiel,word,sense\nReeds hid the far bank.,bank,river\n")
    with pytest.raises(SensedexError, match="no column called 'sentence'"):
        read_corpus(path)
    assert read_corpus(path, format="glossary").glossary == (Entry("bank", "river"),)


def test_appending_a_glossary_adds_its_senses_and_corrects_glosses(tmp_path):
    first, second = tmp_path / "first.csv", tmp_path / "second.csv"
    first.write_text(CLEAN, "utf-8")
    second.write_text("word,sense,gloss\nPC,personal computer,a laptop too\nPC,postcard,\n")
    inventory = Index.build(first, tmp_path / "index").append(second).inventory
    assert dict(zip(inventory.labels, inventory.glosses, strict=True)) == {
        "personal computer": "a laptop too",
        "police café": "",
        "postcard": "",
    }


def test_a_word_with_and_without_a_capital_gets_a_notice(tmp_path, caplog):
    (path := tmp_path / "g.csv").write_text("word,sense\nBank,river\nbank,money\nMS,a\nms,b\n")
    assert len(read_corpus(path).glossary) == 4
    assert ": Bank and bank are read as different words" in caplog.text


@pytest.mark.parametrize(
    ("text", "advice"),
    [("word,sense\nba\0nk,river\n", ":2: a NUL character"), ("id,body\n1,A bank.\n", "text_field")],
)
def test_a_table_that_is_refused_is_told_the_cause(tmp_path, text, advice):
    (path := tmp_path / "t.csv").write_text(text)
    with pytest.raises(InputError, match=advice):
        read_corpus(path, raw=True)
