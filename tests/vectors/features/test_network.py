import numpy as np
import pytest
from hypothesis import given, settings, strategies as st
from lexicons import write_database

import sensedex
from sensedex.evaluate import wordnet_order
from sensedex.evaluate.evaluation import batch_of_test
from sensedex.evaluate.trials import Bench, Trial
from sensedex.indexer.corpus import Sense, Source, concatenate
from sensedex.indexer.corpus.builder import CorpusBuilder
from sensedex.indexer.support import Column, offsets
from sensedex.vectors.features.pretrained import network
from sensedex.vectors.features.pretrained.network import Targets, ready_network
from sensedex.vectors.models.blend.model import Blend
from sensedex.vectors.view import IndexView, MemoryView

RIVER, LENDER = "bank%1:17:01::", "bank%1:14:00::"
FORMS = ["the", "of", ",", "bank", "river", "loan", "muddy", "paid", "zzxqy"]
SENTENCES = st.lists(
    st.lists(st.sampled_from(FORMS), min_size=1, max_size=12), min_size=1, max_size=4
)


def every_token(passages):
    sentences = [sentence for passage in passages for sentence in passage]
    start = offsets(list(map(len, sentences)))
    plain, first = Column.of(form for own in sentences for form in own), np.arange(start[-1])
    return Targets(plain, start, start[offsets(list(map(len, passages)))], first, first + 1)


def plain_bags(passage, sentence, place):
    """One target's three bags, a word at a time."""
    weights = ready_network().weights
    tokens = [(s, p, form) for s, own in enumerate(passage) for p, form in enumerate(own)]
    row = {form: ready_network().form_rows([form])[0] for form in FORMS}
    content = [token for token in tokens if weights["rarity"][row[token[2]]]]
    before = [token for token in reversed(content) if token[:2] < (sentence, place)]
    after = [token for token in content if token[:2] > (sentence, place)]

    def bag(sides, reach, power, in_sentence):
        total = np.zeros(weights["words"].shape[1])
        for side in sides:
            for distance, (own, _, form) in enumerate(side[:reach], 1):
                if form != passage[sentence][place] and (own == sentence or not in_sentence):
                    vector = weights["words"][row[form]] * weights["word step"]
                    total += vector * float(weights["rarity"][row[form]]) / distance**power
        return total * np.sqrt(len(total) / (total @ total + 25))

    return bag([before], 3, 1, True), bag([after], 3, 1, True), bag([before, after], 12, 0.5, False)


@settings(max_examples=25, derandomize=True, deadline=None)
@given(st.lists(SENTENCES, min_size=1, max_size=3))
def test_the_bags_are_those_of_a_plain_loop(passages):
    found = ready_network().reader(every_token(passages))[1](slice(None)).bags
    expected = [
        plain_bags(passage, sentence, place)
        for passage in passages
        for sentence, own in enumerate(passage)
        for place in range(len(own))
    ]
    np.testing.assert_allclose(found, expected, atol=1e-4)


def test_scores_do_not_depend_on_the_size_of_a_block(monkeypatch):
    targets = every_token([[FORMS, FORMS[::-1]]])
    senses = np.tile(ready_network().senses([RIVER, LENDER]), len(targets.first))
    target = np.arange(len(targets.first)).repeat(2)
    whole = ready_network().scores(targets, target, senses)
    monkeypatch.setattr(network, "_BLOCK", 5)
    np.testing.assert_allclose(ready_network().scores(targets, target, senses), whole, atol=1e-4)


@pytest.mark.parametrize(
    ("text", "sense"),
    [("otters swam near the muddy bank", RIVER), ("fintech startups compete with my bank", LENDER)],
)
def test_it_knows_words_that_semcor_does_not(text, sense):
    targets, senses = every_token([[text.split()]]), ready_network().senses([RIVER, LENDER])
    scores = ready_network().scores(targets, np.full(2, targets.first[-1]), senses)
    assert (RIVER, LENDER)[scores.argmax()] == sense


def test_a_key_that_it_does_not_know_is_minus_one():
    assert ready_network().senses(["bank%9:99:99::", "mine"]).tolist() == [-1, -1]


def test_its_notice_credits_its_sources():
    notice = network.PATH.with_name("NOTICE").read_text("utf-8")
    assert "Princeton" in notice and "Explosion" in notice


def test_no_part_of_semcor_uses_it_and_signatures_say_so(semcor, data):
    view = IndexView(semcor)
    part = view.corpus.select(np.flatnonzero(view.corpus.sentence_text == 0))
    assert Blend().uses_network(view)
    assert not Blend().uses_network(MemoryView(part, wordnet=view.wordnet))
    tested = Bench.of(semcor, data / "unified/semeval2007.data.xml")
    assert "|network:semcor|" in tested.signature(Trial(Blend()))
    assert "network:" not in Bench.of(semcor, folds=2).signature(Trial(Blend()))


def test_it_is_silent_in_a_test_on_semcor(semcor):
    fitted, test = sensedex.fit("blend", semcor), semcor.corpus.select(np.arange(20))
    batch = fitted.batch(test)
    assert fitted.model.shares(batch)["network"].any()
    blind = wordnet_order.without_tags(batch, semcor.wordnet, test)
    assert not fitted.model.shares(blind)["network"].any()


def test_it_is_silent_in_a_test_that_has_some_of_semcor(semcor, data):
    fitted, part = sensedex.fit("blend", semcor), semcor.corpus.select(np.arange(30))
    other = sensedex.read_corpus(data / "unified/semeval2007.data.xml")

    def speaks(test):
        return fitted.model.shares(batch_of_test(fitted, test))["network"].any()

    assert speaks(other)
    assert not speaks(part)
    assert not speaks(concatenate([other, part]))


def one_target(forms):
    """A sentence whose last token is `bank.n`."""
    builder = CorpusBuilder(Source("", "plain"))
    builder.text("")
    builder.target(builder.sentence(1, forms) + len(forms) - 1, "bank.n")
    return builder.flush()


@pytest.mark.parametrize(
    ("label", "forms", "is_rated"),
    [
        (RIVER, ["muddy", "bank"], True),
        ("tilt", ["muddy", "bank"], False),
        (RIVER, ["muddy", "_"], False),
        (RIVER, ["_"], False),
    ],
)
def test_it_leaves_alone_a_users_own_senses_and_what_it_cannot_read(
    label, forms, is_rated, tmp_path, monkeypatch
):
    builder = CorpusBuilder(Source("", "table"))
    builder.text("")
    builder.target(builder.sentence(1, ["bank", "left"]), "bank.n", [Sense("bank.n", label)])
    view = MemoryView(builder.flush(), wordnet=sensedex.WordNet(write_database(tmp_path / "toy")))
    with_it = sensedex.fit("blend", view).rank(one_target(forms)).scores
    monkeypatch.setattr(Blend, "uses_network", lambda *_: False)
    without = sensedex.fit("blend", view).rank(one_target(forms)).scores
    assert np.allclose(with_it, without) != is_rated
