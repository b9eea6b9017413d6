"""Corpora, their analysis, and the Whoosh index that holds their counts."""

from typing import TYPE_CHECKING

from .exports import on_demand

if TYPE_CHECKING:
    from .analyzer import Analyzer
    from .corpus import Corpus, Sense
    from .errors import SensedexError
    from .index import Index
    from .readers import read_chunks, read_corpus
    from .wordnet import WordNet, find_wordnet
else:
    __getattr__ = on_demand(
        __name__,
        analyzer="Analyzer",
        corpus="Corpus Sense",
        errors="SensedexError",
        index="Index",
        readers="read_chunks read_corpus",
        wordnet="WordNet find_wordnet",
    )

__all__ = [
    "Analyzer",
    "Corpus",
    "Index",
    "Sense",
    "SensedexError",
    "WordNet",
    "find_wordnet",
    "read_chunks",
    "read_corpus",
]
