"""A latent space of WordNet's glosses, with a vector for each term and each synset."""

import gc
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import partial
from typing import Any

import numpy as np

from ...indexer.support import Arrays
from ..algebra.products import small_products
from ..algebra.svd import truncated_svd
from ..algebra.weighting import unit_rows, with_values
from ..view import IndexView, View
from .dictionary import dictionary, of_wordnet, sparse

_DIMENSIONS = 200  # tuned on the development data (docs/blend.md, "Settings")


def gloss_space(view: View) -> Mapping[str, Any]:
    """Return the unit `term vectors` and `synset vectors`, in the order of the `dictionary`."""
    return view.shared(_read)


@contextmanager
def wordnet_ahead(view: View) -> Iterator[None]:
    """Have a helper derive this and the dictionary for an index, while its corpus is being read.

    That takes the helper longer, so the view's first spare job is done here, and it gets the rest.
    """
    if not (isinstance(view, IndexView) and view.wordnet and view.wordnet.in_database_files):
        yield
        return
    from ...indexer.support.helper import in_helper

    with in_helper(partial(_on_one_core, view, view.spare_jobs[1:])) as started:
        for job in view.spare_jobs[:1] if started else ():
            job(view)
        yield


def _on_one_core(view: View, spare_jobs: Sequence[Callable[[View], object]]) -> None:
    gc.disable()  # the process is soon over
    with small_products():
        for job in gloss_space, *spare_jobs:
            job(view)


def _read(view: View) -> Mapping[str, Any]:
    arrays = dictionary(view)
    if "term vectors" in arrays:  # as in the first packs of format 1
        return arrays
    return of_wordnet(view, "gloss-space", partial(_derive, arrays))


def _derive(arrays: Mapping[str, Any]) -> Arrays:
    damped, uses = sparse(arrays, "signatures"), arrays["uses"]
    signatures = unit_rows(with_values(damped, damped.data**2))
    values, axes = truncated_svd(signatures, _DIMENSIONS)
    directions = unit_rows(axes * np.sqrt(values, dtype=np.float32))
    directions -= (uses / uses.sum()).astype(np.float32) @ directions
    directions = unit_rows(directions)
    vectors = unit_rows(signatures @ directions)
    vectors -= vectors.mean(0)
    return {
        "term vectors": directions.astype(np.float16),
        "synset vectors": unit_rows(vectors).astype(np.float16),
    }
