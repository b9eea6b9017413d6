"""simplemma's dictionaries, kept as hash tables in the user's cache.

simplemma decodes a whole dictionary in each process, which takes from 0.1 to several seconds.
A table is mapped into memory as it is.
"""

import os
from collections.abc import Iterator, Mapping
from functools import partial
from pathlib import Path
from typing import Any
from zlib import crc32

import numpy as np
import simplemma
from simplemma.strategies import DefaultDictionaryFactory, DefaultStrategy, DictionaryFactory

from ..support import Arrays, Cache, SensedexError, offsets, user_cache

# An entry is _FORM, a form, _LEMMA and its lemma. Neither byte is ever part of UTF-8.
_FORM, _LEMMA = b"\xff", b"\xfe"
_ENTRIES_IN_BUCKET = 4


def make_lemmatizer(language: str) -> simplemma.Lemmatizer:
    """Make simplemma's lemmatiser for one language. Raises ValueError if it has none."""
    strategy = DefaultStrategy(dictionary_factory=_OneLanguage(_dictionary(language)))
    return simplemma.Lemmatizer(cache_max_size=0, lemmatization_strategy=strategy)


def _dictionary(language: str) -> Mapping[str, str]:
    if not (folder := _writable_folder()):  # a table would have to be made each time
        return DefaultDictionaryFactory().get_dictionary(language)
    settings = [language, simplemma.__version__]
    return _Table(Cache(folder).get("lemmas", settings, partial(_make_table, language)))


def _writable_folder() -> Path | None:
    try:
        folder = user_cache() / "lemmas"
        folder.mkdir(parents=True, exist_ok=True)
    except (OSError, SensedexError):
        return None
    return folder if os.access(folder, os.W_OK) else None


def _make_table(language: str) -> Arrays:
    entries = [
        b"".join((_FORM, form.encode(), _LEMMA, lemma.encode()))
        for form, lemma in DefaultDictionaryFactory().get_dictionary(language).items()
    ]
    size = len(entries) // _ENTRIES_IN_BUCKET + 1
    buckets = np.array([crc32(entry[: entry.index(_LEMMA) + 1]) for entry in entries]) % size
    return {
        "entries": np.frombuffer(b"".join([entries[i] for i in buckets.argsort().tolist()]), "u1"),
        "start": offsets(np.bincount(buckets, list(map(len, entries)), size)),
    }


class _Table(Mapping[str, str]):
    """Forms and their lemmas. A form is in the bucket that its checksum names."""

    def __init__(self, arrays: Mapping[str, Any]) -> None:
        self._entries, self._start = memoryview(arrays["entries"]), memoryview(arrays["start"])
        self._buckets = len(self._start) - 1

    def get(self, form: str, default: Any = None) -> Any:
        key = _FORM + form.encode() + _LEMMA
        bucket = crc32(key) % self._buckets
        entries = self._entries[self._start[bucket] : self._start[bucket + 1]].tobytes()
        _, found, rest = entries.partition(key)
        return rest.partition(_FORM)[0].decode() if found else default

    def __getitem__(self, form: str) -> str:
        if (lemma := self.get(form)) is None:
            raise KeyError(form)
        return lemma

    def __iter__(self) -> Iterator[str]:
        entries = self._entries.tobytes().split(_FORM)[1:]
        return (entry.partition(_LEMMA)[0].decode() for entry in entries)

    def __len__(self) -> int:
        return self._entries.tobytes().count(_FORM)


class _OneLanguage(DictionaryFactory):
    def __init__(self, dictionary: Mapping[str, str]) -> None:
        self._dictionary = dictionary

    def get_dictionary(self, lang: str) -> Mapping[str, str]:
        return self._dictionary
