import pickle
import shutil
from importlib.resources import files

import pytest

from sensedex import Index

spacy = pytest.importorskip("spacy")
Doc = spacy.tokens.Doc

SAMPLE = files("sensedex.indexer") / "data" / "sample-train.csv"
RIVER = "She sat on the bank and watched the river."


def pipeline(index, **config):
    nlp = spacy.blank("en")
    nlp.add_pipe("sensedex", config={"index": str(index), **config})
    return nlp


def senses(doc):
    return [(token.text, token._.sense) for token in doc if token._.sense]


@pytest.fixture(scope="module")
def nlp(shared_index):
    return pipeline(shared_index("tagging-sample", SAMPLE).path)


@pytest.fixture(scope="module")
def english(semcor):
    return pipeline(semcor.path, model="mfs")


def test_senses_are_put_on_spacys_tokens(nlp):
    texts = [f"😀  {RIVER}", "", "The bank approved the loan."]
    copy = pickle.loads(pickle.dumps(nlp.get_pipe("sensedex")))
    for docs in (nlp.pipe(texts), map(nlp, texts), map(copy, map(nlp.make_doc, texts))):
        assert list(map(senses, docs)) == [[("bank", "river")], [], [("bank", "money")]]
    assert "token._.sense" in nlp.analyze_pipes()["summary"]["sensedex"]["assigns"]


def test_a_second_pass_replaces_the_first(nlp):
    doc = pipeline(nlp.get_pipe("sensedex").index, model="mfs", min_confidence=0.99)(nlp(RIVER))
    assert {(t._.sense, t._.sense_word, t._.sense_confidence, t._.gloss) for t in doc} == {
        (None, None, None, None)
    }


@pytest.mark.parametrize("lemmas", [None, ["they", "saw", "tree"]])
def test_the_pipelines_tags_decide_the_word(english, lemmas):
    words = ["They", "saw", "trees"]
    doc = Doc(english.vocab, words, pos=["PRON", "NOUN", "NOUN"], lemmas=lemmas)
    assert english(doc)[1]._.sense_word == "saw.n"
    assert english(" ".join(words))[1]._.sense_word == "see.v"


def test_a_named_entity_is_no_common_noun(english):
    words = ["we", "like", "apple", "today"]
    plain, named = (
        english(Doc(english.vocab, words, ents=["O", "O", label, "B-DATE"]))
        for label in ("O", "B-ORG")
    )
    assert (plain[2]._.supersense, named[2]._.sense) == ("noun.food", None)
    assert named[3]._.sense == plain[3]._.sense is not None


def test_a_hyphenated_word_is_joined(english):
    doc = english("My mother-in-law came.")
    assert [token._.sense_word for token in doc[1:6]] == ["mother-in-law.n"] * 5


def test_a_saved_pipeline_needs_neither_its_folder_nor_its_index(tmp_path, monkeypatch):
    (first := tmp_path / "first").mkdir()
    monkeypatch.chdir(first)
    Index.build(SAMPLE, "mine")
    pipeline("mine", model="tfidf").to_disk(tmp_path / "saved")
    monkeypatch.chdir(tmp_path)
    shutil.rmtree(first)
    (tmp_path / "saved").rename("moved")
    spacy.load("moved").to_disk("moved")
    loaded = pickle.loads(pickle.dumps(spacy.load("moved")))
    assert senses(loaded(RIVER)) == [("bank", "river")]


def test_a_saved_pipeline_carries_wordnet(tmp_path, data):
    shutil.copytree(data / "wordnet-3.0", wordnet := tmp_path / "dictionary")
    index = Index.build(data / "unified/semeval2007.data.xml", tmp_path / "i", wordnet=wordnet)
    pipeline(index.path, model="mfs").to_disk(tmp_path / "saved")
    shutil.rmtree(wordnet)
    loaded = spacy.load(tmp_path / "saved")
    assert loaded("A wide river.")[2]._.synset == "river.n.01"
    assert loaded.get_pipe("sensedex").tagger.view.wordnet.paths[0].is_relative_to(tmp_path)
