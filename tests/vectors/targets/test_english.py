from dataclasses import replace
from importlib import import_module
from pathlib import Path

import numpy as np
import pytest

from sensedex.indexer import read_corpus
from sensedex.indexer.support import Column, helper
from sensedex.vectors import Tagger
from sensedex.vectors.targets.english import ready
from sensedex.vectors.view import MemoryView


@pytest.fixture(scope="module")
def english(semcor):
    return Tagger(semcor, "mfs")


def words(tagger, text):
    return " ".join(tag.word for tag in tagger.tag(text))


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("And Baker phoned Stone.", "phone.v"),
        ("Paul and Mary visited Lisbon.", "visit.v lisbon.n"),
        ("She joined Texas Widgets.", "join.v"),
        ("Write to rose@garden.org, @tree_house or shop.com #blessed", "write.v"),
        ("She edited `main loop` in notes.txt and /var/log/mail.", "edit.v"),
        ("We saw the women's boat.", "see.v woman.n boat.n"),
        ("They won't leave at 9:15 am, will they?", "leave.v"),
        ("She ran in order to win, in spite of it.", "run.v win.v"),
        ("THEY BURNT THE SOUP", "burn.v soup.n"),
    ],
)
def test_names_addresses_code_and_function_words_get_no_common_sense(english, text, expected):
    assert words(english, text) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("He turned the old radio off.", "turn_off.v old.a radio.n"),
        ("He carried it up the hill.", "carry.v hill.n"),
        ("He pulled the car out of the ditch.", "pull.v car.n ditch.n"),
        ("Prices fell five per cent.", "price.n fall.v five.a percent.n"),
        ("Shops must cut prices.", "shop.n cut.v price.n"),
        ("He sold real estate.", "sell.v real_estate.n"),
    ],
)
def test_multiwords_are_judged_by_their_context(english, text, expected):
    assert words(english, text) == expected


@pytest.mark.parametrize(
    ("form", "word"),
    [
        ("gutting", "gut.v"),
        ("partied", "party.v"),
        ("readied", "ready.v"),
        ("walkin", "walk.v"),
        ("looong", "long.a"),
        ("résumés", "resume.n"),
        ("fiancée", "fiancee.n"),
    ],
)
def test_regular_changes_of_spelling_are_undone(english, form, word):
    assert word in dict(english.matcher.lexicon.analyses(form))


@pytest.mark.parametrize(("form", "word"), [("lest", "l.a"), ("bed", "be.v"), ("vest", "v.a")])
def test_a_word_that_only_looks_inflected_is_not(english, form, word):
    assert word not in dict(english.matcher.lexicon.analyses(form))


def test_a_name_that_is_a_common_noun_or_has_an_adjective_keeps_that_word(english):
    assert words(english, "We asked the Committee.") == "ask.v committee.n"
    assert words(english, "We asked this Committee.") == "ask.v committee.n"
    assert words(english, "We asked the Zorn Committee.") == "ask.v"
    assert words(english, "We asked Zorn Tuesday.") == "ask.v tuesday.n"
    assert words(english, "We asked the Regional Zorn Committee.") == "ask.v regional.a"
    assert words(english, "We asked the Republicans.") == "ask.v republican.n"


def test_her_is_an_object_after_a_verb_of_conveying(english):
    assert words(english, "I drove her home.") == "drive.v home.r"
    assert words(english, "I painted her home.") == "paint.v home.n"


def test_the_weights_are_small_and_credit_their_sources():
    assert ready.PATH.stat().st_size < 2_000_000
    notice = ready.PATH.with_name("NOTICE").read_text("utf-8")
    assert "Princeton" in notice and "en_core_web_sm" in notice


def test_confidence_covers_the_choice_of_word(english):
    (sure,), (unsure,) = english.tag("A kayak."), english.tag("kayak")
    assert (
        len(english.view.wordnet.keys(sure.word))
        == len(english.view.wordnet.keys(unsure.word))
        == 1
    )
    assert sure.confidence > 0.95 > unsure.confidence


def test_a_name_gets_only_the_senses_that_have_a_capital(english):
    (found,) = english.tag("They went by car across Turkey.", words=["turkey"], top=5)
    assert [meaning.synset for meaning in found.top if meaning.confidence] == ["turkey.n.02"]
    # A model is still handed every sense, which it may count on.
    assert english.disambiguator.batch(english.read("It is in Turkey.")).sizes[-1] == 5


def bare(tagger, text, tags=()):
    corpus = tagger.read(text)
    none = Column.constant("", corpus.tokens)
    return replace(corpus, lemma=none, pos=Column.of(tags) if tags else none)


@pytest.mark.parametrize(
    ("tag", "expected"), [("NOUN", ["saw.n"]), ("VBD", ["see.v"]), ("PROPN", []), ("ADP", [])]
)
def test_a_token_s_own_tag_is_believed(english, tag, expected):
    corpus = english.matcher.match(bare(english, "I saw it", ["PRON", tag, "PRON"]))
    assert list(corpus.target_word) == expected


def test_the_weights_serve_an_index_without_tags(semcor):
    corpus = semcor.corpus.select(np.arange(5))
    untagged = replace(corpus, pos=Column.constant("", corpus.tokens))
    tagger = Tagger(MemoryView(untagged, wordnet=semcor.wordnet), "mfs")
    assert words(tagger, "The dog took off with Mr. Baker.") == "dog.n take_off.v"


def test_the_development_set_as_plain_text_keeps_its_accuracy(english, data, monkeypatch):
    monkeypatch.syspath_prepend(Path(__file__).parents[3] / "benchmarks")
    benchmark = import_module("plain_text_accuracy")
    figures = benchmark.senses(english, read_corpus(data / "unified/semeval2007.data.xml"))
    assert figures["matched to the right word"] > 0.91


def test_web_text_keeps_its_word_classes(english, data, monkeypatch):
    monkeypatch.syspath_prepend(Path(__file__).parents[3] / "benchmarks")
    benchmark = import_module("plain_text_accuracy")
    documents = benchmark.treebank_documents(data / "ud-english/ewt-dev.conllu")
    figures = benchmark.word_classes(english, documents)
    assert figures["wrong word class"] < 0.06
    assert figures["the same, at 90 % or more"] < 0.03
    assert figures["content words tagged"] > 0.93


def test_a_long_text_gets_the_same_tags_from_a_second_process(english, monkeypatch):
    texts = ["The men's team gave it up.", "Interest rates rose in Turkey.", "Otters swim."] * 3
    expected = english.tag_many(texts)
    monkeypatch.setattr("sensedex.vectors.tagging.tagger.BATCH", 5)
    monkeypatch.setattr(helper, "cores", lambda: 2)
    answered = []
    ask = helper._ask
    monkeypatch.setattr(helper, "_ask", lambda *a: answered.append(ask(*a)) or answered[-1])
    assert english.tag_many(texts) == expected
    assert len(answered) > 3
