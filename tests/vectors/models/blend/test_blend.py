import sys
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from importlib.resources import files
from itertools import product
from types import SimpleNamespace

import numpy as np
import pytest
from obvious import inline

from sensedex.evaluate.evaluation import evaluate
from sensedex.indexer import Index, read_corpus
from sensedex.indexer.corpus import concatenate
from sensedex.indexer.support.columns import Column
from sensedex.vectors import fit
from sensedex.vectors.batch import training_batch
from sensedex.vectors.models.blend.channels.channel import Channel
from sensedex.vectors.models.blend.channels.senses import Collocations
from sensedex.vectors.tagging.tagger import Tagger
from sensedex.vectors.view import MemoryView

SAMPLE = files("sensedex.indexer") / "data"


@pytest.fixture(scope="module")
def train():
    return read_corpus(str(SAMPLE / "sample-train.csv"))


@pytest.fixture(scope="module")
def unseen():
    return read_corpus(str(SAMPLE / "sample-test.csv"))


@pytest.fixture(scope="module")
def english(semcor):
    return fit("blend", semcor)


@pytest.fixture(scope="module")
def semeval(data):
    return read_corpus(data / "unified/semeval2007.data.xml")


@pytest.fixture(scope="module")
def interest(data):
    return read_corpus(data / "line-hard-serve-interest/interest.pos")


def test_it_is_the_default_and_beats_the_cosine_on_the_sample(train, unseen):
    default, cosine = (evaluate(fit(name, MemoryView(train)), unseen) for name in (None, "tfidf"))
    assert default.model == "blend"
    assert default.f1 > cosine.f1


def test_its_score_on_the_standard_english_benchmark_holds(english, data):
    result = evaluate(english, read_corpus(data / "unified/ALL.data.xml"))
    assert (result.instances, result.f1) == (7253, pytest.approx(0.758, abs=0.002))


def test_its_score_on_the_treebank_holds(pdt, data):
    result = evaluate(fit("blend", pdt), read_corpus(data / "pdt/dev.txt"), "2+")
    assert (result.instances, result.f1) == (3265, pytest.approx(0.976, abs=0.002))


def test_its_confidence_is_its_accuracy_on_running_text(english, semeval):
    result = evaluate(english, semeval)
    assert result.outcomes.confidence.mean() == pytest.approx(result.f1, abs=0.05)


def pooled(model, corpus, training_sets):
    """Train on each set of sentences and test on the rest: the answers' confidence, and credit."""
    found = []
    for chosen in training_sets:
        train, test = (corpus.select(np.flatnonzero(part)) for part in (chosen, ~chosen))
        outcomes = evaluate(fit(model, MemoryView(train)), test).outcomes
        found.append([outcomes.confidence, outcomes.correct])
    return np.hstack(found)


def test_its_confidence_is_its_accuracy_on_a_lexical_sample(interest):
    thirds = [np.arange(interest.sentences) % 3 != third for third in range(3)]
    confidence, correct = pooled("blend", interest, thirds)
    assert correct.mean() > 0.88
    for chosen in confidence > 0.9, confidence <= 0.9:
        assert correct[chosen].mean() == pytest.approx(confidence[chosen].mean(), abs=0.04)


def test_lemmas_tags_and_multiword_joints_make_no_difference(english, semeval):
    blank = Column.constant("", semeval.tokens)
    joined = semeval.form.map(lambda form: form.replace(" ", "_"))
    assert list(joined) != list(semeval.form)
    bare = replace(semeval, lemma=blank, pos=blank, form=joined)
    np.testing.assert_array_equal(english.rank(bare).scores, english.rank(semeval).scores)


@pytest.mark.parametrize(
    ("text", "word", "synset"),
    [
        ("She sat on the bank and watched the river.", "bank", "bank.n.01"),
        ("The bank refused him a loan.", "bank", "depository_financial_institution.n.01"),
        ("Click the icon with the mouse to move the cursor.", "mouse", "mouse.n.04"),
    ],
)
def test_the_context_decides_even_for_a_sense_that_semcor_lacks(english, text, word, synset):
    assert [tag.synset for tag in Tagger(english).tag(text, words=word)] == [synset]


@pytest.mark.parametrize("text", ["bank", "_ bank _", "🙂 bank 🙂", "qqq zzz bank", "the be of"])
def test_a_context_without_a_known_word_still_gets_an_answer(english, text):
    assert all(0 < tag.confidence < 1 for tag in Tagger(english).tag(text))


def test_senses_of_a_users_own_are_learnt_beside_wordnets(english, data):
    own = inline("a zorb-1 rolls downhill\nthe zorb-2 sings at night\n" * 2)
    corpus = concatenate([read_corpus(data / "semcor-xml/br-a01.xml"), own])
    fitted = fit("blend", MemoryView(corpus, wordnet=english.view.wordnet))
    assert list(fitted.rank(inline("zorb-1 sings\nzorb-2 rolls")).answers) == ["zorb-2", "zorb-1"]


def test_punctuation_is_passed_over_where_training_had_none():
    fitted = fit("blend", MemoryView(inline("river bank-1 mud\nmoney bank-2 loan\nthe bank-2")))
    plain, marked = (fitted.rank(inline(text)) for text in ("river bank-1", "river , bank-1 ."))
    np.testing.assert_array_equal(plain.scores, marked.scores)
    assert list(plain.answers) == ["bank-1"]


def test_the_order_of_the_rows_is_of_no_account(train, unseen, tmp_path):
    header, *rows = (SAMPLE / "sample-train.csv").read_text("utf-8").splitlines()
    shuffled = tmp_path / "shuffled.csv"
    shuffled.write_text("\n".join([header, *np.random.default_rng(0).permutation(rows)]), "utf-8")
    one, other = (fit("blend", MemoryView(c)).rank(unseen) for c in (train, read_corpus(shuffled)))
    np.testing.assert_allclose(one.probabilities, other.probabilities, atol=0.02)


def test_threads_get_the_same_answers(train, unseen):
    fitted = fit("blend", MemoryView(train))
    parts = [unseen.select(np.arange(first, unseen.sentences, 8)) for first in range(8)]
    with ThreadPoolExecutor(8) as pool:
        for part, ranking in zip(parts, list(pool.map(fitted.rank, parts)), strict=True):
            np.testing.assert_array_equal(ranking.scores, fitted.rank(part).scores)


def test_a_further_channel_joins_without_the_others_being_learnt_again(
    train, unseen, tmp_path, monkeypatch
):
    class Rarest(Channel):
        name, weights = "rarest", (50.0,)

        def cross_validate(self, folds):
            return []

        def score(self, learnt, contexts):
            return contexts.batch.rank[:, None]

    # Glosses would bring the encoder a second channel.
    unglossed = replace(train, gold_gloss=Column.constant("", len(train.gold_gloss)))
    index = Index.build(unglossed, tmp_path / "index")
    plain = fit("blend", index).rank(unseen)
    monkeypatch.setattr(Collocations, "learn", lambda *_: pytest.fail("learnt again"))
    np.testing.assert_array_equal(fit("blend", index.path).rank(unseen).scores, plain.scores)
    module = SimpleNamespace(
        encoder_channels=lambda *_: [Rarest()], default_weights=lambda *_: SimpleNamespace(rest=0.5)
    )
    monkeypatch.setitem(sys.modules, "sensedex.vectors.models.blend.encoder.channel", module)
    joined = fit("blend", index.path, encoder="any").rank(unseen)
    np.testing.assert_allclose(joined.scores, plain.scores / 2 + 50 * plain.batch.rank)


def test_other_sentences_do_not_vote_where_training_had_no_texts():
    fitted = fit("blend", MemoryView(inline("river bank-1 mud\nmoney bank-2 loan")))
    assert "discourse" not in fitted.model.shares(fitted.batch(inline("a bank-1")))


def test_changing_a_channels_weights_takes_effect_on_a_cached_index(
    train, unseen, tmp_path, monkeypatch
):
    path = Index.build(train, tmp_path / "index").path
    before = fit("blend", path).rank(unseen).scores
    monkeypatch.setattr(Collocations, "weights", (9.0,))
    assert not np.allclose(fit("blend", path).rank(unseen).scores, before)


def test_a_few_examples_make_it_sure_only_of_what_shares_their_rare_words():
    train = inline(
        "we sang in the pitch-1 .\na tuner checks each pitch-1 carefully\n"
        "rain flooded that pitch-2 overnight\ngroundsmen mow this pitch-2 weekly"
    )
    asked = inline("xx pitch-1 yy\nplayers ran in the pitch-2 .\ngroundsmen mow a flooded pitch-2")
    nothing, function_words, rare_words = fit("blend", MemoryView(train)).rank(asked).confidence
    assert nothing == pytest.approx(0.5, abs=0.02)
    assert function_words < 0.62
    assert rare_words > 0.85


@pytest.mark.parametrize("model", ["blend", "bayes"])
def test_sure_answers_from_five_examples_a_sense_are_right_nine_times_in_ten(interest, model):
    def draw(seed):
        order = np.random.default_rng(seed).permutation(interest.targets)
        senses = interest.gold_label.ids[order]
        chosen = np.concatenate([order[senses == sense][:5] for sense in np.unique(senses)])
        return np.isin(np.arange(interest.sentences), interest.target_sentence[chosen])

    confidence, correct = pooled(model, interest, map(draw, range(5)))
    assert correct[confidence >= 0.9].sum() >= 0.9 * sum(confidence >= 0.9)
    assert confidence.mean() < correct.mean() + 0.05


def test_a_word_of_very_many_senses_is_learnt_in_groups_and_answered_as_one():
    names = ["".join(letters) for letters in product("abcdef", repeat=3)]
    lines = [f"{name} item-{n} {end}" for n, name in enumerate(names) for end in ("here", "there")]
    view = MemoryView(inline("\n".join(lines)))
    assert training_batch(view, view.corpus).sizes.max() < 20
    ranking = fit("blend", view).rank(inline("\n".join(f"{name} item-0" for name in names)))
    assert list(ranking.answers) == [f"item-{n}" for n in range(len(names))]


@pytest.mark.parametrize("limit", ["_WORTH_THREADS", "_MOST_AT_ONCE"])
def test_fitting_in_threads_or_sparing_memory_gives_the_same_scores(
    train, unseen, monkeypatch, limit
):
    monkeypatch.setattr("sensedex.vectors.models.blend.channels.senses._BLOCK", 50)
    monkeypatch.setattr("sensedex.indexer.support.threads.cores", lambda: 1)
    expected = fit("blend", MemoryView(train)).rank(unseen).scores
    monkeypatch.setattr("sensedex.indexer.support.threads.cores", lambda: 2)
    monkeypatch.setattr(f"sensedex.vectors.models.blend.stage.{limit}", 0)
    np.testing.assert_array_equal(fit("blend", MemoryView(train)).rank(unseen).scores, expected)
