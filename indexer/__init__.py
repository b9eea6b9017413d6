"""Corpora, their analysis, and the Whoosh index that holds their counts."""

from .analyzer import Analyzer
from .corpus import Corpus, Sense
from .errors import SensedexError
from .index import Index
from .readers import read_chunks, read_corpus
from .wordnet import WordNet, find_wordnet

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
