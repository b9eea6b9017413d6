"""Each channel's arrays against the same sums done slowly."""

import math
from collections import Counter, defaultdict
from dataclasses import replace
from importlib.resources import files

import numpy as np
import pytest
from hypothesis import given, strategies as st
from obvious import corpus_of, inline, texts
from scipy.optimize import minimize

from sensedex.indexer import read_corpus
from sensedex.vectors.features import dictionary_rows as lookup
from sensedex.vectors.features.dictionary import dictionary, sparse
from sensedex.vectors.features.gloss_space import gloss_space
from sensedex.vectors.features.hashing import find
from sensedex.vectors.models.blend.channels.channel import Examples, make_folds
from sensedex.vectors.models.blend.channels.discourse import Discourse
from sensedex.vectors.models.blend.channels.gloss import Gloss, Overlap
from sensedex.vectors.models.blend.channels.prior import WordNetPrior
from sensedex.vectors.models.blend.channels.senses import Collocations, Topic
from sensedex.vectors.models.blend.mixing import fit_weights, gated
from sensedex.vectors.view import IndexView, MemoryView


def examples_of(corpus):
    return Examples(MemoryView(corpus), corpus)


def vector(channel, contexts, target):
    features, found = channel.features(contexts, np.array([target])), Counter()
    for key, value in zip(features.key.tolist(), features.value.tolist(), strict=True):
        found[key] += value
    return found


@pytest.fixture(scope="module")
def sample():
    return read_corpus(str(files("sensedex.indexer") / "data/sample-train.csv"))


@given(st.sets(st.integers(0, 30)), st.lists(st.integers(0, 30)))
def test_keys_are_found_where_they_are(keys, wanted):
    keys = sorted(keys)
    expected = [keys.index(key) if key in keys else -1 for key in wanted]
    assert find(np.array(keys, int), np.array(wanted, int)).tolist() == expected


@given(texts, st.integers(1, 5))
def test_a_window_stays_in_its_passage_and_leaves_out_the_target(texts, reach):
    contexts = examples_of(corpus_of(texts))
    kept, targets = np.arange(len(contexts.plain))[::2], np.arange(len(contexts.first))
    places, start, distance = contexts.around(targets, kept, reach)
    for target, own in enumerate(contexts.first):
        low, high = contexts.passage_start[contexts.passage[target] :][:2]
        before = [piece for piece in kept if low <= piece < own][-reach:]
        after = [piece for piece in kept if own < piece < high][:reach]
        cells = slice(start[target], start[target + 1])
        assert kept[places[cells]].tolist() == before + after
        assert distance[cells].tolist() == [*range(len(before), 0, -1), *range(1, len(after) + 1)]


@given(texts)
def test_a_centroid_is_the_damped_sum_of_its_examples(texts):
    examples, channel = examples_of(corpus_of(texts)), Topic()
    batch, sums = examples.batch, defaultdict(Counter)
    for row in np.flatnonzero(examples.gold):
        sums[batch.sense[row]].update(vector(channel, examples, batch.target[row]))
    scores = channel.score(channel.learn(examples), examples)[:, 0]
    for row, target in enumerate(batch.target):
        centroid = {key: value**0.75 for key, value in sums[batch.sense[row]].items()}
        dot = sum(v * centroid.get(k, 0) for k, v in vector(channel, examples, target).items())
        cosine = dot / (math.hypot(*centroid.values()) or 1) if batch.sizes[target] > 1 else 0
        assert scores[row] == pytest.approx(cosine, abs=5e-3)


def test_collocations_find_the_optimum_that_scipy_does(sample):
    bank = sample.select_targets(np.flatnonzero(sample.target_word.apply("bank".__eq__, bool)))
    examples, channel = examples_of(bank), Collocations()
    batch = examples.batch
    vectors = [vector(channel, examples, target) for target in batch.target]
    pairs = {(batch.sense[r], key) for r in np.flatnonzero(examples.gold) for key in vectors[r]}
    design = np.array(
        [[vectors[r][k] * (s == batch.sense[r]) for s, k in pairs] for r in range(len(batch))]
    )

    def loss(weights):
        probabilities = batch.softmax(design @ weights + np.log(batch.count) / 2)
        slope = (probabilities - examples.gold) @ design + weights
        return weights @ weights / 2 - examples.gold @ np.log(probabilities), slope

    best = design @ minimize(loss, np.zeros(len(pairs)), jac=True, method="L-BFGS-B").x
    assert channel.score(channel.learn(examples), examples)[:, 0] == pytest.approx(best, abs=0.15)


@given(texts, st.randoms(use_true_random=False))
def test_discourse_counts_the_other_occurrences_in_the_text(texts, random):
    contexts = examples_of(corpus_of(texts))
    batch = contexts.batch
    contexts.earlier_scores = np.array([random.random() for _ in range(len(batch))])
    probabilities = batch.softmax(contexts.earlier_scores)
    places = list(zip(contexts.passage[batch.target], batch.sense, strict=True))
    for row, (vote, _) in enumerate(Discourse().score({}, contexts)):
        same = [other for other, place in enumerate(places) if place == places[row]]
        assert vote == pytest.approx(sum(probabilities[i] for i in same if i != row) / len(same))


def test_weights_are_found_again_from_answers_drawn_by_them():
    examples, random = examples_of(inline("a-1\na-2\na-3\n" * 3000)), np.random.default_rng(0)
    batch = examples.batch
    scores = random.standard_normal((len(batch), 3))
    truth = scores @ [2, -1, 0]
    drawn = truth + random.gumbel(size=len(batch))
    examples.gold = (drawn == batch.top(drawn)).astype(float)
    fitted = gated(fit_weights([1, 1, 1], [scores], [examples]), batch)
    assert fitted.mean(1) == pytest.approx([2, -1, 0], abs=0.12)


def test_without_held_out_examples_the_weights_are_the_defaults():
    assert fit_weights([0.5, 2], [], [])[:, 0].tolist() == [0.5, 2]


def test_folds_hold_out_each_text_once_and_keep_copies_together():
    lines = [f"text {'x' * (i % 20)} bank-{i % 2}" for i in range(40)]
    folds = make_folds(MemoryView(inline("\n".join(lines))))
    held_out = np.array([fold.held_out for fold in folds])
    assert (held_out.sum(0) == 1).all()
    assert (held_out[:, :20] == held_out[:, 20:]).all()
    assert all(t.part.corpus.targets + t.test.batch.corpus.targets == 40 for t in folds)


@pytest.fixture(scope="module")
def english(semcor, data):
    test = read_corpus(data / "unified/semeval2007.data.xml").select(np.arange(20))
    return Examples(IndexView(semcor), test)


def nearest_terms(contexts, target):
    """Three either side, each weighted by its rarity over its distance."""
    pieces, terms = contexts.shared(lookup.terms)
    rarity, found = dictionary(contexts.view)["rarity"], Counter()
    before, after = terms[pieces < contexts.first[target]], terms[pieces >= contexts.end[target]]
    for side in before[::-1][:3], after[:3]:
        for distance, term in enumerate(side, 1):
            if term != contexts.shared(lookup.own_terms)[target]:
                found[term] += rarity[term] / distance
    return found


def test_gloss_channels_compare_the_nearest_terms_with_each_synset(english):
    arrays, batch = dictionary(english.view), english.batch
    space = gloss_space(english.view)
    latent, overlap = Gloss().score({}, english), Overlap().score({}, english)
    signatures, synsets = sparse(arrays, "signatures"), english.shared(lookup.synsets)
    for row in np.flatnonzero(batch.sizes[batch.target] > 1)[::7]:
        terms = nearest_terms(english, batch.target[row])
        shared = sum(weight * signatures[synsets[row], term] for term, weight in terms.items())
        assert overlap[row, 0] == pytest.approx(math.sqrt(shared / 8), abs=1e-4)
        context = sum(w * space["term vectors"][term].astype(float) for term, w in terms.items())
        dot = context @ space["synset vectors"][synsets[row]]
        assert latent[row, 0] == pytest.approx(dot / math.hypot(*context, 3), abs=1e-4)
    assert overlap[:, 0].any()


def further_counts(view):
    return WordNetPrior().learn(Examples(view, view.corpus))["further"]


def test_wordnets_counts_are_not_used_where_they_would_give_held_out_answers_away(english):
    corpus = english.view.corpus.select(np.arange(50))
    other = replace(corpus, sources=tuple(replace(s, format="unified") for s in corpus.sources))
    views = (MemoryView(each, wordnet=english.view.wordnet) for each in (corpus, other))
    assert [further_counts(view).any() for view in views] == [False, True]


def test_synonyms_share_a_synset_and_other_senses_do_not(english):
    wordnet, labels = english.view.wordnet, english.batch.label
    pairs = {
        (wordnet.synset(k).id, n) for k, n in zip(labels, lookup.synsets(english), strict=True)
    }
    assert len(pairs) == len(dict(pairs)) == len({number for _, number in pairs})


def test_wordnets_counts_are_not_used_on_the_corpus_that_they_come_from(semcor, data):
    whole = IndexView(semcor)

    def further(corpus):
        view = MemoryView(corpus, wordnet=whole.wordnet)
        view.cache = whole.cache  # for the dictionary alone
        return further_counts(view).sum()

    part = semcor.corpus.select(np.arange(500))
    disguised = replace(part, sources=tuple(replace(s, format="unified") for s in part.sources))
    assert further(disguised) == 0
    assert further(read_corpus(data / "unified/senseval2.data.xml")) > 100_000
