import random
from collections import Counter

import numpy as np
import pytest
from hypothesis import given, strategies as st
from scipy.spatial.distance import pdist
from sklearn.linear_model import Ridge
from sklearn.model_selection import LeaveOneOut, cross_val_predict, cross_val_score
from sklearn.neighbors import KNeighborsClassifier

from sensedex.indexer import Index, read_corpus
from sensedex.indexer.query.word_list import WordList
from sensedex.vectors.occurrence_map import ASPECT, Mapper, held_out_scores


def index_of(lines, folder):
    (folder / "corpus.txt").write_text("\n".join(lines))
    return Index.build(read_corpus(folder / "corpus.txt", format="inline"), folder / "index")


def separation(found):
    """How well a dot's neighbours tell its sense."""
    return cross_val_score(KNeighborsClassifier(15), found.points, found.senses).mean()


def test_senses_gather_on_real_text(pdt):
    found = Mapper(pdt).map("stat")
    assert len(found.points) == 400
    assert separation(found) > max(Counter(found.senses).values()) / 400 + 0.15
    labels = [pdt.corpus.gold(target)[0].label for target in found.targets]
    assert labels == [pdt.inventory.labels[sense] for sense in found.senses]


def test_labels_unrelated_to_the_text_do_not_gather_even_with_copies(tmp_path):
    draw = random.Random(0)
    terms = [f"t{number}" for number in range(300)]
    lines = [f"{' '.join(draw.sample(terms, 8))} bank-{1 + n % 3}" for n in range(300)]
    assert separation(Mapper(index_of(lines * 2, tmp_path)).map("bank")) < 0.45


def test_scores_are_those_of_refitting_without_each_row():
    draw = np.random.default_rng(0)
    contexts, wanted = draw.random((30, 50)), draw.random((30, 3))
    slow = cross_val_predict(Ridge(fit_intercept=False), contexts, wanted, cv=LeaveOneOut())
    assert np.allclose(held_out_scores(contexts @ contexts.T, wanted), slow)


@pytest.mark.parametrize("limit", [50, 400, 700])
def test_no_dot_hides_another(pdt, limit):
    found = Mapper(pdt).map("stat", limit)
    assert pdist(found.points * [1, ASPECT]).min() > found.spacing - 1e-9


def test_rare_senses_are_in_the_sample(pdt):
    found = Mapper(pdt).map("v")
    assert set(found.senses) == set(pdt.inventory.senses_of("v"))
    assert np.array_equal(found.points, Mapper(pdt).map("v").points)


TOKENS = st.sampled_from(["bank-1", "bank-2", "bank-3", "river", "loan", "."])


@given(st.lists(st.lists(TOKENS, min_size=1, max_size=4).map(" ".join), max_size=5))
@pytest.mark.filterwarnings("error::RuntimeWarning")
def test_tiny_corpora_have_points_on_the_plane(tmp_path_factory, lines):
    mapper = Mapper(index_of(["bank-1", *lines], tmp_path_factory.mktemp("tiny")))
    points = mapper.map("bank").points
    assert len(points)
    assert ((points >= 0) & (points <= 1)).all()
    assert not len(mapper.map("river").points)


def test_the_word_list_agrees_with_counting(pdt):
    senses = Counter(zip(pdt.corpus.gold_word, pdt.corpus.gold_label, strict=True))
    sizes, totals = Counter(word for word, _ in senses), Counter(pdt.corpus.gold_word)
    words, ambiguous = WordList(pdt.inventory), sorted(word for word in sizes if sizes[word] > 1)

    def listed(*how):
        return [words[number].word for number in words.ordered(*how)]

    assert listed("occurrences") == sorted(ambiguous, key=lambda word: -totals[word])
    assert listed("senses") == sorted(ambiguous, key=lambda word: (-sizes[word], -totals[word]))
    assert listed("word") == sorted(ambiguous, key=str.casefold)
    assert listed("contested")[0] == "stat"  # 1,411 of its 2,900 are not stat-1
    assert len(listed("word", 3)) == 48
    assert words.starting("ST", 2) == ["stat", "strana"]


def test_an_occurrence_with_two_senses_counts_once(serve, cli, tmp_path):
    rows = "A bank.,bank,money\nA bank.,bank,river\nMy bank.,bank,money\n"
    (tmp_path / "t.csv").write_text(f"sentence,word,sense\n{rows}")
    index = Index.build(tmp_path / "t.csv", tmp_path / "index")
    with serve(index, "--model", "mfs") as client:
        assert "<small>2 occurrences · 2 senses" in client.get("/word?q=bank").text
        assert '<td class="number">3</td>' not in client.get("/").text
    assert "bank: 2 occurrences" in cli("senses", index.path, "bank").out
