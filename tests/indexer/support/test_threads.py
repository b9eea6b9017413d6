from functools import partial
from itertools import count, islice

import pytest

from sensedex.indexer.support import in_threads, threads


@pytest.fixture(params=[1, 3], autouse=True)
def cores(request, monkeypatch):
    monkeypatch.setattr(threads, "cores", lambda: request.param)
    return request.param


def test_endless_jobs_are_drawn_only_a_little_ahead(cores):
    numbers = count()
    results = in_threads(partial(abs, -number) for number in numbers)
    assert list(islice(results, 20)) == list(range(20))
    assert next(numbers) <= 20 + cores


@pytest.mark.parametrize("good", [0, 1, 5])
def test_an_error_in_drawing_a_job_comes_after_the_results_before_it(good):
    def jobs():
        yield from (partial(int, number) for number in range(good))
        raise LookupError

    results = in_threads(jobs())
    assert list(islice(results, good)) == list(range(good))
    with pytest.raises(LookupError):
        next(results)
