"""What is costly to derive, kept in files that are safe to delete."""

import json
import os
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from functools import partial
from itertools import count
from pathlib import Path
from types import FunctionType
from typing import Any

import numpy as np
from xxhash import xxh3_64_hexdigest

from .array_files import ArrayFile, Arrays, is_ordinary, save_arrays
from .errors import MISFITS, DamagedError, SensedexError
from .feedback import log
from .files import user_cache
from .threads import Memo, stoppable
from .version import VERSION

_LOADED_AT = time.time()
_PATIENCE = 0.2  # seconds of waiting for a lock, after which a thread looks whether to stop


class Cache:
    """Keeps arrays for one generation of an index. Without one, it keeps them in memory only."""

    def __init__(self, generation: Path | None = None) -> None:
        self._generation = generation
        self._held = Memo()
        self._read: list[tuple[Mapping[str, Any], Callable[[], Arrays]]] = []

    def __reduce__(self) -> tuple[type["Cache"], tuple[Path | None]]:
        return Cache, (self._generation,)

    def get(self, name: str, settings: Any, derive: Callable[[], Arrays]) -> Mapping[str, Any]:
        """Return what `derive` does, calling it again only when its settings or its code change.

        Its code is the module that defines it, with all that this imports but other libraries.
        What comes of code that has no file, as in a notebook, is kept in memory only.

        `settings` is all else that it depends on besides the index. It is any JSON value, and may
        also hold classes and functions, which stand for their code, and whatever has a
        `fingerprint`, such as `view.wordnet`.
        """
        function = derive.func if isinstance(derive, partial) else derive
        code: list[Any] = []

        def describe(value: Any) -> Any:
            if isinstance(value, type):
                code.extend(value.__mro__)
                return value.__qualname__
            if isinstance(value, FunctionType):
                code.append(value)
                return value.__qualname__
            if not hasattr(value, "fingerprint"):
                raise TypeError(f"the {type(value).__name__} in {name}'s settings is not JSON")
            return value.fingerprint

        owner = type(getattr(function, "__self__", function))
        described = json.dumps([settings, owner], sort_keys=True, default=describe)
        key = name, described, getattr(function, "__code__", None), *code
        modules = {str(each.__module__) for each in (function, *code)}
        return self._held.get(key, self._fetch, name, described, modules, derive)

    def _fetch(
        self, name: str, described: str, modules: set[str], derive: Callable[[], Arrays]
    ) -> Mapping[str, Any]:
        from .source_code import source_digest

        if not (self._generation and (source := source_digest(modules, _LOADED_AT))):
            return derive()
        stem = f"{name}-{xxh3_64_hexdigest(described.encode())}"
        arrays, was_there = _through_disk(self._generation, stem, source, derive)
        if was_there:
            self._read.append((arrays, derive))
        return arrays

    @contextmanager
    def blamed(self) -> Iterator[None]:
        """Turn an error into one line, if what was read from disk is not what its code derives.

        Whoever edits a file can redo its checksums. An error with another cause stays as it is.
        """
        try:
            yield
        except MISFITS as error:
            if all(_is_derived_by(derive, arrays) for arrays, derive in list(self._read)):
                self._read.clear()
                raise
            raise SensedexError(
                f"{self._generation}{os.sep}cache is malformed; delete that folder, "
                "and it will be derived again"
            ) from error


def once_per_user(name: str, settings: Any, derive: Callable[[], Arrays]) -> Mapping[str, Any]:
    """Keep what depends on wordnets alone in the user's cache folder, as `Cache.get` would."""
    return Cache(user_cache() / "wordnets").get(name, settings, derive)


def _is_derived_by(derive: Callable[[], Arrays], arrays: Mapping[str, Any]) -> bool:
    def same(ours: Any, theirs: Any) -> bool:
        if not isinstance(ours, np.ndarray):
            return not isinstance(theirs, np.ndarray) and list(ours) == list(theirs)
        alike = (ours.dtype, ours.shape) == (theirs.dtype, theirs.shape)
        # Sums of floats differ between machines.
        return alike and (ours.dtype.kind == "f" or np.array_equal(ours, theirs))

    try:
        derived = derive()
        return derived.keys() == arrays.keys() and all(same(derived[n], arrays[n]) for n in derived)
    except MISFITS:
        return False


def _through_disk(
    generation: Path, stem: str, source: str, derive: Callable[[], Arrays]
) -> tuple[Mapping[str, Any], bool]:
    """Load an entry, or else derive and save it, and say whether it was loaded."""
    key = f"{stem}-{VERSION}-{source}.arrays"
    inside = generation / "cache" / key
    # A stranger's index may have links to anywhere, and the name of one of our own generations.
    own = all(map(is_ordinary, (inside.parent, inside, Path(f"{inside}.lock"))))
    place = xxh3_64_hexdigest(os.fsencode(generation.resolve()))
    outside = user_cache() / "derived" / f"{generation.name}-{place}" / key
    if (found := (_load(inside) if own else None) or _load(outside)) is not None:
        return found, True
    from filelock import FileLock, Timeout

    writable = os.access(inside.parent if inside.parent.exists() else generation, os.W_OK)
    path = inside if own and writable else outside
    with ExitStack() as held:
        with suppress(OSError):  # the lock only saves deriving twice
            path.parent.mkdir(parents=True, exist_ok=True)
            lock = FileLock(f"{path}.lock", timeout=_PATIENCE)
            for _ in stoppable(count()):
                with suppress(Timeout):
                    held.enter_context(lock)
                    break
        if (found := _load(path)) is not None:
            return found, True
        derived = derive()
        try:
            save_arrays(path, derived)
        except OSError as error:
            log.warning(f"could not keep {path} ({error.strerror}); it will be derived again")
        for other in path.parent.glob("*.arrays*"):  # what earlier code made of the same
            with suppress(OSError):
                if other.name.startswith(stem) and not other.name.startswith(key):
                    other.unlink()
        return derived, False


def _load(path: Path) -> Mapping[str, Any] | None:
    try:
        return dict(ArrayFile(path))
    except (DamagedError, OSError):
        return None
