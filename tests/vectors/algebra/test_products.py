import numpy as np
from hypothesis import given, strategies as st

from sensedex.indexer.support import offsets, renumber
from sensedex.vectors.algebra.products import single_precision, weighted_sums


def test_every_finite_half_is_widened_as_numpy_does():
    halves = np.arange(2**16, dtype=np.uint16).view(np.float16)
    halves = halves[np.isfinite(halves)]
    assert single_precision(halves).tobytes() == halves.astype(np.float32).tobytes()


@given(st.lists(st.integers(0, 30)))
def test_numbers_are_renumbered_as_by_unique(numbers):
    numbers = np.array(numbers, int)
    expected = np.unique(numbers, return_inverse=True)
    assert all(map(np.array_equal, renumber(numbers, 31), expected))


@given(st.lists(st.lists(st.integers(0, 9)), min_size=1))
def test_weighted_sums_are_those_of_a_loop(runs):
    table = np.random.default_rng(0).standard_normal((10, 3)).astype(np.float16)
    rows = np.array([row for run in runs for row in run], int)
    sums = weighted_sums(table, offsets(list(map(len, runs))), rows, rows.astype(np.float32))
    expected = [sum((row * table[row].astype(float) for row in run), np.zeros(3)) for run in runs]
    np.testing.assert_allclose(sums, expected, atol=1e-3)
