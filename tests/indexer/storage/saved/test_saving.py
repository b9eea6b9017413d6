"""Saved labels become the index's own, and keep their place through every kind of rebuild."""

import numpy as np
import obvious
import pytest
from hypothesis import given

from sensedex.indexer import Index, SensedexError
from sensedex.indexer.corpus.labels.addresses import Addresses

FIRST = ["bank-1", "bank-2", "", "", ""]


def test_a_saved_label_is_in_the_next_index_that_is_opened(index, save, senses):
    save(index, 4, "1", drawn=True)
    save(index, 3, "shore", "Bob")
    assert senses(index) == ["bank-1", "bank-2", "", "shore", "bank-1"]
    again = Index(index.path)
    assert again.search("bank#shore").total == 1
    assert list(again.corpus.origins())[2:] == ["person:Bob", "person:Ann"]
    assert again.corpus.drawn.tolist() == [True, True, False, True]
    assert Index(index.path).folder == again.folder


def test_a_model_displaces_only_a_model(index, save, senses):
    save(index, 2, "mine")
    save(index, [0, 2, 3, 4], "group", "induce", "model")
    assert senses(index) == ["bank-1", "bank-2", "mine", "group", "group"]
    save(Index(index.path), 3, "other", "induce", "model", replace=True)
    assert senses(index) == ["bank-1", "bank-2", "mine", "other", ""]
    assert Index(index.path).corpus.drawn.tolist() == [True, True, False, False]


def test_undo_brings_back_what_was_there(index, save, senses):
    first, _ = save(index, 0, "bank-2"), save(index, 2, "new")
    assert senses(index) == ["bank-2", "bank-2", "new", "", ""]
    assert Index(index.path).corpus.drawn.tolist() == [True, True, False]
    index.labels.undo("bank", first)
    assert senses(index) == ["bank-1", "bank-2", "new", "", ""]
    index.labels.undo("bank")
    assert senses(index) == FIRST
    assert list(Index(index.path).corpus.origins()) == list(index.corpus.origins())
    assert Index(index.path).corpus.targets == 2
    with pytest.raises(SensedexError, match="no change to bank to undo"):
        index.labels.undo("bank")


def test_senses_are_renamed_merged_and_dropped_and_all_is_undone(index, save, senses):
    save(index, 3, "shore")
    index.labels.rename("bank", ["1"], "money")
    index.labels.rename("bank", ["bank-2"], "Shore")
    assert senses(index) == ["money", "shore", "", "shore", ""]
    Index(index.path).labels.rename("bank", ["shore"], None)
    assert senses(index) == ["money", "", "", "", ""]
    for _ in range(4):
        index.labels.undo("bank")
    assert senses(index) == FIRST


def test_a_dropped_correction_does_not_bring_back_the_label_that_it_corrected(index, save, senses):
    save(index, 0, "odd")
    index.labels.rename("bank", ["odd"], None)
    assert senses(index) == ["", "bank-2", "", "", ""]


def test_a_glossarys_senses_are_renamed_too(tmp_path):
    (tmp_path / "g.csv").write_text("word,sense,gloss\nMS,ill,a disease\nMS,firm,a company\n")
    index = Index.build(tmp_path / "g.csv", tmp_path / "index")
    index.labels.rename("MS", ["ill"], "illness")
    inventory = Index(index.path).inventory
    assert inventory.glosses[inventory.find("illness")] == "a disease"
    assert sorted(inventory.labels) == ["firm", "illness"]
    index.labels.undo("MS")
    assert sorted(Index(index.path).inventory.labels) == ["firm", "ill"]


def test_append_keeps_saved_labels_unless_it_has_later_ones(index, save, senses):
    save(index, [0, 3], "saved")
    index.append(obvious.inline("a new bank-1\nthe bank-1 lent money"))
    assert senses(index) == ["bank-1", "bank-2", "", "saved", "", "bank-1"]
    save(index, 0, "again")  # from a page that still has the earlier generation open
    assert senses(index)[0] == "again"


def test_a_sample_is_no_longer_random_once_the_corpus_has_grown(index, save):
    save(index, 3, "shore", drawn=True)
    assert index.append(obvious.inline("a new bank-1")).corpus.drawn.tolist()[2] is False


def test_force_keeps_saved_labels_and_renamings(index, source, save, senses, caplog):
    save(index, [1, 4], "saved")
    index.labels.rename("bank", ["bank-1"], "money")
    whole = source.read_text()
    source.write_text("first a bank\n" + whole.replace("the bank closed early\n", ""))
    Index.build(source, index.path, force=True)
    assert senses(index) == ["", "money", "saved", ""]
    assert "keeps 1 saved labels; 1 more are of sentences that it now lacks" in caplog.text
    source.write_text(whole)
    Index.build(source, index.path, force=True)
    assert senses(index) == ["money", "saved", "", "", "saved"]


def test_a_file_that_was_corrected_since_overrules_a_saved_label(index, source, save, senses):
    save(index, 0, "saved")
    source.write_text(source.read_text().replace("bank-1", "bank-3"))
    assert senses(Index.build(source, index.path, force=True))[0] == "bank-3"


@pytest.mark.parametrize("label", ["", " ", "a#b", "a\0b", "\ud800", "x" * 101])
def test_a_label_that_could_not_be_indexed_is_refused(index, save, senses, label):
    with pytest.raises(SensedexError, match="name"):
        save(index, 2, label)
    assert senses(index) == FIRST


@given(obvious.texts, obvious.texts)
def test_a_place_is_found_again_after_more_text(texts, more):
    corpus = obvious.corpus_of(texts)
    tokens = np.arange(corpus.tokens)
    places = Addresses(corpus).places(tokens, tokens + 1)
    first, end = Addresses(obvious.corpus_of(texts + more)).tokens(places)
    assert (first.tolist(), end.tolist()) == (tokens.tolist(), (tokens + 1).tolist())


def test_a_models_table_displaces_no_other_label(index, save, senses, tmp_path):
    save(index, 3, "mine")
    rows = ["the bank lent money", "we sat on the bank", "the bank closed early"]
    table = "".join(f"{row},bank,group,model:induce\n" for row in rows)
    (tmp_path / "groups.csv").write_text(f"sentence,word,sense,annotator\n{table}")
    grown = index.append(tmp_path / "groups.csv")
    assert senses(grown)[:4] == ["bank-1", "bank-2", "group", "mine"]
    assert grown.corpus.by_model.tolist()[:4] == [False, False, True, False]


def test_a_label_that_agrees_with_a_models_takes_its_place(index, save, senses, tmp_path):
    save(index, 3, "bank-2", "induce", "model")
    (tmp_path / "mine.csv").write_text("sentence,word,sense\nwe sat on the bank,bank,bank-2\n")
    grown = index.append(tmp_path / "mine.csv")
    assert (grown.changes.added, grown.changes.same) == (1, 0)
    assert grown.corpus.drawn.tolist() == [True] * 3
    save(grown, 3, "other", "induce", "model", replace=True)
    assert senses(index)[3] == "bank-2"
    assert index.append(tmp_path / "mine.csv").changes.same == 1


@pytest.mark.parametrize("given_again", [False, True])
def test_force_keeps_the_labels_of_a_file_that_was_overwritten(index, source, senses, given_again):
    table = source.with_name("round.csv")
    table.write_text("sentence,word,sense\nwe sat on the bank,bank,bank-2\n")
    index.append(table)
    table.write_text("sentence,word,sense\nA new bank.,bank,bank-1\n")
    rebuilt = Index.build([source, table][: 1 + given_again], index.path, force=True)
    assert senses(rebuilt)[3] == ""
    assert senses(rebuilt.append(index.path / "rescued-1.csv"))[3] == "bank-2"


def test_force_rescues_nothing_where_a_label_was_only_corrected(index, source):
    source.write_text(source.read_text().replace("bank-1", "bank-3"))
    Index.build(source, index.path, force=True)
    assert not list(index.path.glob("rescued-*"))


def test_force_keeps_the_labels_of_a_file_that_is_gone(index, source, senses, caplog):
    table = source.with_name("more.csv")
    table.write_text(
        "sentence,word,sense\nwe sat on the bank,bank,bank-2\nA new bank.,bank,bank-1\n"
    )
    before = senses(index.append(table))
    table.unlink()
    rebuilt = Index.build(source, index.path, force=True)
    assert "rescued-1.csv keeps 2 labels" in caplog.text
    assert senses(rebuilt) != before
    assert senses(rebuilt.append(index.path / "rescued-1.csv")) == before
    Index.build(source.rename(source.with_name("moved.txt")), index.path, force=True)
    assert not (index.path / "rescued-2.csv").exists()
