"""The maps into the sense space: those that come with the package, and those trained here."""

import csv
from itertools import islice

import numpy as np
import pytest

torch = pytest.importorskip("torch")

from sklearn.linear_model import LogisticRegression  # noqa: E402

from sensedex import Bench, SensedexError, Tagger, WordNet, fit, read_corpus  # noqa: E402
from sensedex.evaluate import evaluate  # noqa: E402
from sensedex.evaluate.trials import LabelSample, Trial  # noqa: E402
from sensedex.vectors.features.pretrained.semcor import in_semcor  # noqa: E402
from sensedex.vectors.models.blend.encoder import by_wordnet, head, lexicon, presets, ready  # noqa: E402
from sensedex.vectors.models.blend.encoder.channel import sense_vectors, uses_ready_maps  # noqa: E402
from sensedex.vectors.models.blend.model import Blend  # noqa: E402
from sensedex.vectors.view import IndexView, MemoryView  # noqa: E402

CPU = torch.device("cpu")
RIVER, MONEY, TILT = "bank%1:17:01::", "bank%1:14:00::", "bank%1:04:00::"
BANKS = [
    ("We fished from the grassy bank of the river.", RIVER),
    ("The otters slid down the muddy bank into the stream.", RIVER),
    ("The bank raised its interest rates on mortgages.", MONEY),
    ("She asked her bank for a loan.", MONEY),
]


@pytest.fixture(scope="module")
def wordnet(data):
    return WordNet(data / "wordnet-3.0")


def banks(folder, rows):
    with (folder / "banks.csv").open("w", encoding="utf-8", newline="") as file:
        rows = [(sentence, "bank.n", sense) for sentence, sense in rows]
        csv.writer(file).writerows([("sentence", "word", "sense"), *rows])
    return read_corpus(folder / "banks.csv")


@pytest.fixture(scope="module")
def own(wordnet, tmp_path_factory):
    """A small corpus that calls a bank of servers by a sense that no reader would choose."""
    odd = [(f"A bank of {things} hummed in the basement.", TILT) for things in ("servers", "disks")]
    view = MemoryView(banks(tmp_path_factory.mktemp("own"), BANKS + odd), wordnet=wordnet)
    return fit("blend", view, encoder="small")


def test_every_preset_has_its_maps_within_twelve_megabytes():
    assert sum(path.stat().st_size for path in ready.FOLDER.iterdir()) <= 12_000_000
    for models in (*presets.ENGLISH.values(), *presets.MULTILINGUAL.values()):
        maps = ready.ready_maps(models.contexts)
        assert len(maps["skip"]) == len(maps["sense"]) == maps["own"].shape[1]
    assert "Princeton" in (ready.FOLDER / "NOTICE").read_text("utf-8")


def test_eight_bits_keep_each_weight_to_half_a_step_of_its_row(tmp_path):
    weights = (np.random.default_rng(0).normal(size=(3, 50)) * [[9], [0.01], [0]]).astype("f2")
    exact = {"scale": np.full((2, 3), 0.1, np.float32), "keys": np.array([2**63 + 1], np.uint64)}
    ready.save(tmp_path / "maps", exact | {"weights": weights})
    read = ready.read(tmp_path / "maps")
    assert (abs(read.pop("weights") - weights) <= abs(weights).max(1, keepdims=True) / 250).all()
    np.testing.assert_equal(read, exact)


def test_the_ready_maps_know_senses_without_a_corpus_that_shows_them(own, data):
    test = read_corpus(data / "unified/semeval2007.data.xml")
    result = evaluate(own, test)
    assert result.f1 > 0.66  # WordNet's first sense gets 0.55
    assert "|maps:semcor|" in result.signature


def test_a_corpus_moves_senses_to_where_its_labels_put_them(own, monkeypatch):
    def senses():
        texts = "A bank of computers hummed in the cellar.", "My bank refused the mortgage."
        return [Tagger(own).tag(text, words="bank")[0].sense for text in texts]

    assert senses() == [TILT, MONEY]
    (learnt,) = own.model._last._learnt
    monkeypatch.setitem(learnt, "shifts", 0 * learnt["shifts"])
    assert senses()[0] != TILT


def test_the_shifts_are_scikit_learns_logistic_regression():
    random = np.random.default_rng(0)
    vectors, answer = random.normal(size=(90, 5)), random.integers(3, size=90)
    place, gold = np.tile(np.arange(3), 90), np.eye(3)[answer].ravel()
    shifts = by_wordnet.fit_shifts(vectors, 3 * np.arange(91), place, np.zeros(270), gold)
    oracle = LogisticRegression(C=1 / by_wordnet._PENALTY, fit_intercept=False, tol=1e-8)
    np.testing.assert_allclose(shifts, oracle.fit(vectors, answer).coef_, atol=1e-3)


def test_all_of_semcor_uses_the_maps_and_has_nothing_new_for_them(semcor):
    view = IndexView(semcor)
    assert uses_ready_maps("base", view)
    assert in_semcor(view.corpus)[view.corpus.target_sentence].all()


def test_no_part_of_semcor_uses_the_maps(semcor, own):
    view = IndexView(semcor)
    for last in (0, 350):  # one text, and all but one
        part = view.corpus.select(np.flatnonzero(view.corpus.sentence_text <= last))
        assert not uses_ready_maps("small", MemoryView(part, wordnet=view.wordnet))
    assert not uses_ready_maps("small", view.part(np.arange(view.corpus.sentences)))
    assert uses_ready_maps("small", own.view.part(np.arange(4)))
    assert not uses_ready_maps(presets.ENGLISH["small"].contexts, own.view)


def test_signatures_name_the_maps_except_for_folds_and_curves_of_semcor(semcor, own, data):
    model, test = Blend(encoder="small"), data / "unified/semeval2007.data.xml"
    tested = Bench.of(semcor, test)
    assert "|maps:semcor|" in tested.signature(Trial(model))
    assert "maps:" not in tested.signature(Trial(Blend()))
    assert "maps:" not in tested.signature(Trial(model, labels=LabelSample(1)))
    assert "maps:" not in Bench.of(semcor, folds=2).signature(Trial(model))
    assert "|maps:semcor|" in Bench.of(own.view, folds=2).signature(Trial(model))


def test_occurrences_of_one_sense_are_neighbours_in_the_sense_space(tmp_path):
    corpus = banks(tmp_path, BANKS)
    vectors = sense_vectors(corpus, "small")
    np.testing.assert_allclose(np.linalg.norm(vectors, axis=1), 1, atol=1e-5)
    assert np.argsort(vectors @ vectors.T)[:, -2].tolist() == [1, 0, 3, 2]
    with pytest.raises(SensedexError, match="only small and base"):
        sense_vectors(corpus, "some/model")


def test_examples_are_found_in_inflected_and_multiword_forms(data):
    wordnet = WordNet(data / "wordnet-3.0")
    synsets = [wordnet.synset(wordnet.keys(word)[0]) for word in ("take_place.v", "sink.v")]
    wordnet.synsets = lambda: synsets
    found = {m.sentence[slice(*m.parts[0])]: sense.word for m, sense in lexicon.examples(wordnet)}
    assert found.items() >= {"took place": "take_place.v", "sank": "sink.v"}.items()


@pytest.fixture(scope="module")
def invented():
    """Contexts that are a linear image of their senses, and a training set of 80 words in 100."""
    random = np.random.default_rng(0)
    senses = random.normal(size=(400, 16))
    word, answer = np.arange(3000) % 100, random.integers(4, size=3000)
    contexts = senses[4 * word + answer] @ random.normal(size=(16, 24)) / 4
    candidates, gold = 4 * word[:, None] + np.arange(4), np.arange(4) == answer[:, None]
    marks, seen = np.zeros((400, 2), int), np.flatnonzero(word < 80)
    examples = contexts[seen], 4 * np.arange(len(seen) + 1), candidates[seen].ravel()
    training = head.TrainingSet(*examples, gold[seen].ravel(), senses, marks, np.ones(400))

    def right_on_new_words(weights, vectors):
        mapped = head.map_contexts(weights, torch.tensor(contexts).float()).numpy()
        guesses = np.take_along_axis(mapped @ vectors.T, candidates, 1).argmax(1)
        return (guesses == answer)[word >= 80].mean()

    return training, right_on_new_words


def sense_side(weights, training):
    inputs = torch.tensor(training.senses).float(), torch.tensor(training.marks)
    return head.map_senses(weights, *inputs).numpy()


def test_heads_learn_senses_that_they_never_saw_and_follow_their_seed(invented):
    training, right_on_new_words = invented
    one, again = (head.train(training, 0, CPU) for _ in range(2))
    assert all(torch.equal(one[name], again[name]) for name in one)
    assert right_on_new_words(one, sense_side(one, training)) > 0.9


def test_a_head_learns_from_a_teacher_into_a_space_that_exists(invented):
    training, right_on_new_words = invented
    senses = sense_side(head.train(training, 0, CPU), training)
    student = head.train(training, 1, CPU, 10.0 * training.gold, senses)
    assert "sense" not in student
    assert right_on_new_words(student, senses) > 0.9


def test_a_part_of_semcor_trains_maps_that_serve_words_outside_it(data, own, monkeypatch):
    every = lexicon.examples
    monkeypatch.setattr(lexicon, "examples", lambda wordnet: islice(every(wordnet), 150))
    monkeypatch.delattr(ready, "ready_maps")
    corpus = read_corpus(data / "semcor/brown1/tagfiles/br-a01").select(np.arange(30))
    fitted = fit("blend", MemoryView(corpus, wordnet=own.view.wordnet), encoder="small")
    test = read_corpus(data / "semcor/brown1/tagfiles/br-a02").select(np.arange(20))
    batch = fitted.batch(test)
    share, gold = fitted.model.shares(batch)["encoder"], batch.is_gold(test)
    new = (batch.total(batch.count) == 0) & (batch.total(gold) > 0) & (batch.total(~gold) > 0)
    chance = (1 / batch.sizes[batch.target])[gold & new].mean()
    assert (share == batch.top(share))[gold & new].mean() > chance + 0.1
    result = evaluate(fitted, test)
    assert 0.6 < result.f1 < 0.95
    assert "maps:" not in result.signature
