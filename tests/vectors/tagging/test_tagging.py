import json
import pickle
import sys
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from importlib.resources import files
from itertools import cycle, islice

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, strategies as st

from sensedex.indexer import Index, read_corpus
from sensedex.indexer.corpus import concatenate
from sensedex.indexer.corpus.readers.plain import paragraphs
from sensedex.indexer.support.errors import SensedexError
from sensedex.vectors import Tagger, load, tag
from sensedex.vectors.tagging import passages, splitter, tagger as tagging
from sensedex.vectors.tagging.selection import Selection
from sensedex.vectors.targets.matching import with_found_targets
from sensedex.vectors.view import MemoryView, View

SAMPLE = files("sensedex.indexer") / "data"
RIVER = "She sat on the bank and watched the river."


@pytest.fixture(scope="module")
def sample(shared_index):
    return shared_index("tagging-sample", SAMPLE / "sample-train.csv")


@pytest.fixture(scope="module")
def tagger(sample):
    return Tagger(sample)


@pytest.fixture(scope="module")
def english(semcor):
    return Tagger(semcor, "mfs")


def words(tagger, text, **options):
    return [(found.form, found.word) for found in tagger.tag(text, **options)]


def from_table(tmp_path, rows, **analysis):
    path = tmp_path / "table.csv"
    path.write_text("sentence,word,sense,form\n" + "\n".join(rows), "utf-8")
    return Tagger(Index.build(read_corpus(path), tmp_path / "index", **analysis), "mfs")


def test_one_call_tags_a_string(sample):
    (found,) = tag(sample.path, RIVER)
    assert (found.sentence, found.start, found.end, found.sense) == (0, 15, 19, "river")
    assert found.confidence > 0.5
    assert "river" in found.gloss


def test_one_call_takes_the_taggers_settings_and_the_selection(sample):
    text = "The river rose, and later that day we all saw the bank by the crane."
    found = {w: tag(sample.path, text, "tfidf", window=w, words=["bank"], top=2) for w in (1, 20)}
    for window, tags in found.items():
        assert tags == Tagger(sample, "tfidf", window=window).tag(text, words=["bank"], top=2)
    assert found[1] != found[20]
    assert [len(tag(sample.path, "It sprang.", language=code)) for code in ("en", "cs")] == [1, 0]
    with pytest.raises(SensedexError, match="no setting 'word'"):
        tag(sample.path, text, word=["bank"])


def test_load_takes_a_path_and_a_model(sample, tagger):
    assert load(sample.path).tag(RIVER) == tagger.tag(RIVER) != []
    assert load(str(sample.path), model="tfidf:window=5").disambiguator.name == "tfidf:window=5"


def test_a_tagger_takes_settings_that_only_its_model_has(sample):
    assert Tagger(sample, "ri", dimensions=64, seed=2).disambiguator.model.dimensions == 64


@pytest.mark.parametrize("text", [None, b"the bank", ["the bank"]])
def test_only_a_string_is_tagged(tagger, text):
    with pytest.raises(SensedexError, match="`text` takes a string, not"):
        tagger.tag(text)


def test_errors_name_the_parameter(tagger):
    for name, value in {
        "top": 0,
        "pos": "article",
        "min_confidence": 2,
        "unrelated": "words",
    }.items():
        with pytest.raises(SensedexError, match=f"^`{name}`"):
            tagger.tag(RIVER, **{name: value})


def test_inflections_capitals_and_pieces_of_compounds_are_found(tagger):
    assert words(tagger, "BANKS, a planet, a river-bank; it sprang. COVID-19") == [
        ("BANKS", "bank"),
        ("bank", "bank"),
        ("sprang", "spring"),
    ]


@pytest.mark.parametrize("text", ["", " \n\n", "😀", "xyzzy plugh.", "a" * 100_000])
def test_text_without_a_known_word_has_no_tags(tagger, english, text):
    assert tagger.tag(text) == english.tag(text) == []
    assert tagger.read(text).targets == english.read(text).targets == 0


PIECES = ["bank", "Cranes", "took", "place", "cafe\u0301", "😀", ".", "-", "'s", "银"]


@given(
    st.lists(st.sampled_from([*PIECES, " ", " ", "  ", "\n", "\r\n", "\r", "\n\n"])), st.booleans()
)
def test_offsets_point_at_the_form(tagger, english, pieces, pretokenized):
    text = "".join(pieces)
    for each in (tagger, english):
        found = each.tag(text, pretokenized=pretokenized)
        assert [text[t.start : t.end] for t in found] == [t.form for t in found]
        read = each.read(text, pretokenized=pretokenized)
        assert list(zip(*read.target_spans(), strict=True)) == [(t.start, t.end) for t in found]
        for token in range(read.tokens):
            written = text[read.token_start[token] : read.token_end[token]]
            assert " ".join(written.replace("e\u0301", "é").split()) == read.form[token]


def test_context_decides_the_part_of_speech(english):
    assert words(english, "They plant trees near the plant. The leaves fall when he leaves.") == [
        ("plant", "plant.v"),
        ("trees", "tree.n"),
        ("plant", "plant.n"),
        ("leaves", "leaf.n"),
        ("fall", "fall.v"),
        ("leaves", "leave.v"),
    ]


def test_function_words_get_no_sense_unless_they_are_used_as_other_words(english):
    assert words(english, "Who can put it in a can? He has gone, as I have a will.") == [
        ("put", "put.v"),
        ("can", "can.n"),
        ("gone", "go.v"),
        ("have", "have.v"),
        ("will", "will.n"),
    ]


def test_a_multiword_is_one_token_in_the_style_of_the_training_corpus(english):
    text = "It took\r\nplace in New York."
    assert words(english, text) == [("took\r\nplace", "take_place.v"), ("New York", "new_york.n")]
    corpus = english.read(text)
    assert list(corpus.form) == ["It", "took place", "in", "New York", "."]
    assert (corpus.lemma[1], corpus.pos[1], corpus.pos[2]) == ("take_place", "VB", "IN")


def test_the_development_set_as_plain_text_is_matched_to_its_own_words(english, data):
    corpus = read_corpus(data / "unified/semeval2007.data.xml")
    lengths = corpus.form.apply(len) + 1
    starts = np.cumsum(lengths) - lengths
    found = {t.start: t for t in english.tag(" ".join(corpus.form))}
    matched = [found.get(start) for start in starts[corpus.target_token]]
    right = [bool(t) and t.word == w for t, w in zip(matched, corpus.target_word, strict=True)]
    assert np.mean(right) > 0.88
    closed = corpus.pos.apply({"DET", "ADP", "PRON", "CONJ"}.__contains__, bool)
    assert np.mean([s in found and " " not in found[s].form for s in starts[closed]]) < 0.02


def test_czech_is_found_through_its_lemmatiser_and_merged_variants(data):
    corpus = read_corpus(data / "pdt/train.txt").select(np.arange(10_000))
    view = MemoryView(corpus)
    view.analyzer = replace(view.analyzer, language="cs", merge_variants=True)
    found = words(Tagger(view, "mfs"), "Státu se to v bankách vede dobře.")
    assert found == [("Státu", "stat"), ("v", "v"), ("vede", "vest")]


def test_a_table_s_multiwords_and_unusual_forms_are_found(tmp_path):
    rows = ["I gave up.,give up,stop,gave up", "Two kine.,cow,animal,kine", "去银行,银行,1,"]
    tagger = from_table(tmp_path, [*rows, "The US won.,US,country,"])
    assert words(tagger, "Kine are giving up on us. 我在银行 US") == [
        ("Kine", "cow"),
        ("giving up", "give up"),
        ("银行", "银行"),
        ("US", "US"),
    ]


def test_the_index_s_stemming_applies(tmp_path):
    tagger = from_table(tmp_path, ["We connect.,connect,1,"], language="en", stem=True)
    assert words(tagger, "A connection.") == [("connection", "connect")]


def test_selection(english):
    assert words(english, RIVER, words="bank,watch.v") == [
        ("bank", "bank.n"),
        ("watched", "watch.v"),
    ]
    assert words(english, RIVER, pos=["noun"]) == [("bank", "bank.n"), ("river", "river.n")]
    assert words(english, RIVER, min_confidence=0.9) == [("river", "river.n")]
    (found,) = english.tag(RIVER, words=["bank"], top=3)
    assert [meaning.synset for meaning in found.top][:2] == [
        "depository_financial_institution.n.01",
        "bank.n.01",
    ]
    assert found.confidence == found.top[0].confidence >= found.top[1].confidence
    with pytest.raises(SensedexError, match="`pos` takes"):
        english.tag(RIVER, pos="thing")


@pytest.mark.parametrize("name", ["sample0.m.gz", "sample0.txt"])
def test_adverbs_are_selected_by_pragues_positional_tags(shared_index, data, cli, tmp_path, name):
    index = shared_index("pdt-native", data / "pdt-native", language="cs")
    corpus = read_corpus(path := data / "pdt-native/sample0.m.gz")
    if name.endswith(".txt"):
        (path := tmp_path / name).write_text(corpus.original(0, corpus.tokens), "utf-8")
    adverbs = {corpus.form[i] for i in corpus.target_token if corpus.pos[i].startswith("D")}
    printed = cli("tag", index.path, path, "--pos", "adverb", "--model", "mfs", "--json").out
    assert {json.loads(line)["form"] for line in printed.splitlines()} == adverbs != set()


def test_a_document_is_one_text_for_an_index_that_has_texts(tagger, english):
    text = "A bank.\r\nA crane\nflew.\r\n\r\nA bass.\n\n"
    assert english.read(text).text_start.tolist() == [0, 3]
    assert tagger.read(text).text_start.tolist() == [0, 1, 2, 3]


@pytest.mark.parametrize(
    ("unrelated", "sizes"), [(None, [4]), ("paragraphs", [3, 1]), ("lines", [1, 2, 1])]
)
def test_unrelated_examples_are_texts_of_their_own(tagger, monkeypatch, unrelated, sizes):
    monkeypatch.setattr(tagger.view, "has_texts", True)
    text = "A bank.\r\nA crane rose. It flew.\n\n\nA bass."
    cutter = splitter.Splitter(tagger.matcher.lexicon, unrelated=unrelated)
    found = cutter.document(paragraphs(text.splitlines(keepends=True)), "")
    assert [len(passage.sentences) for passage in found] == sizes
    tags = tagger.tag(text, unrelated=unrelated)
    assert [(t.sentence, text[t.start : t.end]) for t in tags] == [
        (0, "bank"),
        (1, "crane"),
        (3, "bass"),
    ]


@pytest.mark.parametrize("end", ["\n", "\n\n"])
def test_an_endless_document_is_cut_as_it_comes(tagger, monkeypatch, end):
    monkeypatch.setattr(tagger.view, "has_texts", True)
    lines = cycle(f"{RIVER}{end}".splitlines(keepends=True))
    found = islice(splitter.Splitter(tagger.matcher.lexicon).document(paragraphs(lines), ""), 3)
    assert [passage.number for passage in found] == [0, 250, 500]


def test_a_sentence_is_not_overruled_by_a_context_that_the_model_never_learnt_from(tagger):
    senses = [found.sense for found in tagger.tag(f"{RIVER} The banks lend money.")]
    assert senses == ["river", "money"]


@pytest.mark.parametrize("model", ["blend", "tfidf", "bayes", "random"])
def test_results_do_not_depend_on_the_batching(sample, monkeypatch, model):
    test = read_corpus(SAMPLE / "sample-test.csv")
    text = "".join(
        test.sentence(i) + " \n\n"[: 1 + 2 * (i % 9 == 8)] for i in range(test.sentences)
    )
    monkeypatch.setattr(splitter, "MAX_PLAIN", 60)
    monkeypatch.setattr(View, "has_texts", True)
    tagger = Tagger(sample, model)
    whole = tagger.tag(text)
    monkeypatch.setattr(tagging, "BATCH", 1)
    assert len(whole) == 84
    assert tagger.tag(text) == whole


def test_a_corpus_is_cut_into_the_same_texts_whatever_its_chunks(data, monkeypatch):
    monkeypatch.setattr(passages, "MAX_TEXT", 500)
    corpus = read_corpus(data / "unified/semeval2007.data.xml")

    def cuts(chunk, batch):
        chunks = map(corpus.select, np.array_split(np.arange(corpus.sentences), chunk))
        found = list(passages.corpus_excerpts(chunks, "file", batch))
        assert list(concatenate(found).form) == list(corpus.form)
        return [n for part in found for n in part.sentence_number[part.text_start[:-1]]]

    assert cuts(1, 10**6) == cuts(7, 1) == cuts(40, 900)
    assert set(cuts(1, 10**6)) > set(corpus.text_start[:-1])


def test_threads_get_the_same_answers_as_one(tagger):
    test = read_corpus(SAMPLE / "sample-test.csv")
    texts = list(map(test.sentence, range(40)))
    with ThreadPoolExecutor(4) as threads:
        assert list(threads.map(tagger.tag, texts)) == list(map(tagger.tag, texts))


def test_unlabelled_text_gets_targets_and_labelled_text_keeps_its_own(tagger, tmp_path):
    (tmp_path / "more.txt").write_text("No word here.\n\nCranes by the bank.")
    more, test = (
        read_corpus(tmp_path / "more.txt", unlabelled=True),
        read_corpus(SAMPLE / "sample-test.csv"),
    )
    corpus = with_found_targets(tagger.view, concatenate([more, test]))
    assert list(corpus.target_word) == ["crane", "bank", *test.target_word]
    assert corpus.target_token.tolist() == [4, 7, *(test.target_token + more.tokens)]
    assert list(map(corpus.gold, range(86))) == [[], [], *map(test.gold, range(84))]


def test_many_texts_get_the_tags_that_each_gets_alone(tagger, monkeypatch):
    texts = [RIVER, None, "", float("nan"), "Cranes fly.\n\nThe bank lends."]
    alone = [tagger.tag(text, top=2) if isinstance(text, str) else [] for text in texts]
    assert list(map(len, alone)) == [1, 0, 0, 0, 2]
    for column in (
        texts,
        iter(texts),
        pd.Series(texts, [9, 7, 5, 3, 1]),
        pd.array(texts, "string"),
    ):
        assert tagger.tag_many(column, top=2) == alone
    monkeypatch.setattr(tagging, "BATCH", 1)
    monkeypatch.delitem(sys.modules, "pandas")
    assert tagger.tag_many(texts, top=2) == alone


def test_many_texts_must_be_a_column_of_strings(tagger):
    for wrong in (RIVER, pd.DataFrame({"text": [RIVER]})):
        with pytest.raises(SensedexError, match="`texts` takes a list or one column"):
            tagger.tag_many(wrong)
    with pytest.raises(SensedexError, match=r"`texts\[1\]` takes a string, not int"):
        tagger.tag_many([RIVER, 7])


@pytest.mark.parametrize("in_memory", [False, True])
def test_a_pickled_tagger_keeps_its_settings(sample, in_memory):
    training = MemoryView(sample.corpus) if in_memory else sample
    tagger = Tagger(training, "tfidf", window=2, language="cs", backoff=False)
    text = f"It sprang. Bank. {RIVER} The bank lends money."
    assert tagger.tag(text) != Tagger(sample, "tfidf").tag(text)
    assert pickle.loads(pickle.dumps(tagger)).tag(text) == tagger.tag(text) != []


def test_confidence_includes_the_probability_of_the_word(sample, tagger, monkeypatch):
    doubting = Tagger(sample)
    find = doubting.matcher.find
    monkeypatch.setattr(doubting.matcher, "find", lambda c, **_: (find(c)[0], find(c)[1] / 2))
    (sure,), (halved,) = tagger.tag(RIVER, top=2), doubting.tag(RIVER, top=2)
    assert halved.confidence == halved.top[0].confidence
    assert halved.confidence == pytest.approx(sure.confidence / 2, abs=1e-4)
    assert doubting.tag(RIVER, min_confidence=0.51) == []


def test_a_supersense_is_as_likely_as_its_senses_together(english):
    (fine,) = english.tag(RIVER, words="bank", top=99)
    (coarse,) = english.tag(RIVER, words="bank", top=99, grain="supersense")
    assert fine.record()["supersense"] == "noun.group"
    assert len(coarse.top) == len({meaning.supersense for meaning in fine.top}) < len(fine.top)
    for meaning in coarse.top:
        senses = [each for each in fine.top if each.supersense == meaning.supersense]
        assert meaning.confidence == pytest.approx(sum(s.confidence for s in senses), abs=1e-3)
        assert meaning.sense == senses[0].sense


@pytest.mark.parametrize("top", [1, 3])
@given(name=st.text(), about=st.dictionaries(st.text(), st.none() | st.text(), max_size=2))
def test_lines_of_json_are_the_tags_records(tagger, top, name, about):
    split = splitter.Splitter(tagger.matcher.lexicon)
    documents = [split.string(f"“Cranes!” {RIVER}", name, about), split.string("Banks lend.")]
    (batch,) = map(tagger.match, tagger.document_excerpts(documents))
    tagged = tagger.answer(batch, Selection(top=top))
    assert len(tagged.tags) == 3
    expected = [json.dumps(each.record(), ensure_ascii=False) for each in tagged.tags]
    assert list(tagged.json_lines()) == expected
    assert not list(tagger.answer(batch, Selection(words=["seal"])).json_lines())


def test_many_batches_give_what_one_batch_does(tagger, monkeypatch):
    test = read_corpus(SAMPLE / "sample-test.csv")
    text = "\n".join(map(test.sentence, range(test.sentences)))
    whole = tagger.tag(text, unrelated="lines")
    monkeypatch.setattr(tagging, "BATCH", 50)
    assert tagger.tag(text, unrelated="lines") == whole != []
