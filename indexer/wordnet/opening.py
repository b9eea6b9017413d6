"""From the places that a user names to one store. WN-LMF is converted once, into the cache."""

import os
import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from functools import partial
from itertools import count, takewhile
from pathlib import Path
from typing import Any

from ..support import InputError, PathName, SensedexError, file_hash, log
from .database import usual_places
from .princeton import DatabaseStore
from .store import Store

Places = PathName | Sequence[PathName]
"""Where a wordnet is, or where it and those that it borrows from are."""

_SPECIFIER = re.compile(r"[\w.-]{2,}:[\w.+*-]+")  # of wn: an id and a version
_LMF_SUFFIXES = (".xml", ".gz", ".xz", ".tar")


def absolute(places: Places | None) -> tuple[Path, ...]:
    """List places so that they hold in any working folder. A specifier of `wn` stays as it is."""
    listed = [places] if isinstance(places, str | os.PathLike) else places or ()
    paths = (Path(place).expanduser() for place in listed)
    return tuple(dict.fromkeys(path if _is_specifier(path) else path.absolute() for path in paths))


def open_store(paths: Sequence[Path]) -> Store:
    """Open one wordnet: that of another language if there is one, and else the first."""
    stores = [store for path in paths for store in _stores(path)]
    english = [store for store in stores if store.about.language == "en"] if stores[1:] else []
    main = next((store for store in stores if store not in english), stores[0])
    if len(stores) == 1 and (isinstance(main, DatabaseStore) or paths[0].suffix == ".arrays"):
        return main
    lenders = [store for store in english if store is not main]
    foreign = main.about.language != "en"
    if not (main.counts or any(store.counts for store in lenders)) or (foreign and not lenders):
        lenders += filter(None, [_princeton()])
    counted = None if main.counts else next((store for store in lenders if store.counts), None)
    used = [main, lenders[0] if foreign and lenders else None, counted]
    if unused := [store.about.title for store in stores if store not in used]:
        raise SensedexError(
            f"{main.about.title} has no use for {unused[0]}; `wordnet` takes one wordnet, an "
            "English one for its glosses, and one for its tag counts"
        )
    return _joined(*used)


def _joined(main: Store, english: Store | None, counted: Store | None) -> Store:
    from .compact import CompactStore
    from .linking import link, with_borrowed_counts

    if english:
        derive = partial(link, main, english, counted)
    elif counted:
        derive = partial(with_borrowed_counts, main, counted)
    else:
        if main.about.language != "en":
            advice = "add an English wordnet with a second `wordnet`"
            log.warning(f"{main.about.title} has only its own glosses and counts; {advice}")
        return main
    return CompactStore(_cached([main, english, counted], derive))


def _stores(path: Path) -> Iterator[Store]:
    is_lmf = path.suffix.lower() in _LMF_SUFFIXES and path.is_file()
    if not (is_lmf or _is_specifier(path) or (path.suffix == ".arrays" and path.is_file())):
        yield DatabaseStore(path)
        return
    from ..support import ArrayFile
    from . import lmf
    from .compact import CompactStore

    if path.suffix == ".arrays":
        yield CompactStore(ArrayFile(path))
        return
    if is_lmf:
        arrays = _cached(file_hash(path), partial(lmf.convert_file, path))
    else:
        lexicon = lmf.installed(str(path))
        arrays = _cached(lmf.describe(lexicon), partial(lmf.convert_installed, lexicon))
    for number in takewhile(lambda number: f"{number}.header" in arrays, count()):
        yield CompactStore(arrays, f"{number}.")


def _cached(settings: Any, derive: Callable[[], Any]) -> Mapping[str, Any]:
    from ..support import once_per_user

    return once_per_user("wordnet", settings, derive)


def _princeton() -> Store | None:
    for place in usual_places():
        with suppress(InputError, PermissionError):
            return DatabaseStore(place)
    return None


def _is_specifier(path: Path) -> bool:
    return bool(_SPECIFIER.fullmatch(str(path))) and not path.exists()
