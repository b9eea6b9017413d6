"""An index's folder: a manifest that names the current generation's subfolder.

A writer takes the lock, fills a new subfolder, syncs it, and replaces the manifest. Whenever it
stops, readers see one whole generation.
"""

import json
import os
import re
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from ..support import (
    DamagedError,
    PathName,
    SensedexError,
    check_type,
    checksum,
    log,
    refuse_inside_index,
    replace_whole,
    sync,
    user_cache,
)
from ..support.array_files import is_ordinary
from .schema import is_manifest

FORMAT = 1
MANIFEST = "manifest.json"
LABELS = "labels.sqlite"
"""The labels that were saved into the index, if any."""
PACK_MARK = b"sensedex pack, format "
"""How a pack starts."""

_LOCK = "sensedex.lock"
_GENERATION = re.compile(r"generation-[0-9a-f]{16}")
_DRAFT = re.compile(r"\.manifest\.json\.\w+\.part")


def locate(name: PathName) -> Path:
    """A path as it is, and a bare name as `indexes/NAME` unless only `./NAME` is an index."""
    check_type("index", name, str | os.PathLike, "a name or a path")
    path = Path(name).expanduser()
    if not isinstance(name, str) or name != path.name or name == "..":
        return path
    if not name:
        raise SensedexError("the index needs a name")
    kept = Path("indexes", name)
    return path if (path / MANIFEST).exists() and not kept.exists() else kept


def locate_existing(name: PathName) -> Path:
    """Find an index or a pack to read. A bare name that is no index here may be a file, or fetched.

    Raises an error for `english` until it has been fetched.
    """
    path = locate(name)
    if path == Path(name).expanduser() or (path / MANIFEST).exists():
        return path
    if name == "english" and not is_pack(Path(name)):
        if not (fetched_english() / MANIFEST).exists():
            raise SensedexError("english is not here yet; get it with: sensedex fetch english")
        return fetched_english()
    return Path(name) if Path(name).is_file() else path


def fetched_english() -> Path:
    """Give the place of the index that `fetch english` makes."""
    return user_cache().absolute() / "english"


def is_pack(path: Path) -> bool:
    """Whether it is a file that starts as a pack does."""
    if not path.is_file():
        return False
    with path.open("rb") as file:
        return file.read(len(PACK_MARK)) == PACK_MARK


def read_manifest(folder: Path) -> dict[str, Any]:
    if is_pack(folder):
        raise SensedexError(
            f"this needs an index, and {folder} is a pack, which serves only tag and explain"
        )
    path = folder / MANIFEST
    refuse_links(path)
    if not path.is_file():
        others = sorted(found.parent.name for found in Path("indexes").glob(f"*/{MANIFEST}"))
        choose = f"choose from {', '.join(others[:8])}, or " if others else ""
        raise SensedexError(
            f"no index at {folder}; {choose}make one: sensedex index CORPUS -o NAME"
        )
    try:
        manifest = json.loads(path.read_bytes())
        if manifest["format"] > FORMAT:
            raise SensedexError(
                f"{folder} has format version {manifest['format']}, and this sensedex reads up to "
                f"{FORMAT}; upgrade sensedex"
            )
        whole = manifest.pop("checksum") == _checksum(manifest)
        if whole and _GENERATION.fullmatch(manifest["generation"]) and is_manifest(manifest):
            generation = folder / manifest["generation"]
            refuse_links(generation)
            with suppress(FileNotFoundError, NotADirectoryError):  # a writer may have removed it
                refuse_links(*(entry for entry in generation.iterdir() if entry.name != "cache"))
            return manifest
    except (ValueError, KeyError, TypeError, RecursionError):
        pass
    raise DamagedError(path)


def refuse_links(*paths: Path) -> None:
    for path in paths:
        if not is_ordinary(path):
            raise SensedexError(
                f"{path} is a link or a special file, and an index is read only from its own "
                "folder; put a copy of the real file in its place"
            )


def _remove_link(path: Path) -> None:
    if not is_ordinary(path):
        path.unlink()


def check_replaceable(folder: Path, force: bool) -> None:
    """Stop unless a new index may be written here."""
    refuse_inside_index(folder)
    if not folder.exists():
        return
    names = {entry.name for entry in folder.iterdir()} if folder.is_dir() else {""}
    ours = {name for name in names if name == _LOCK or _is_leftover(name)}
    if names - ours and not (ours and MANIFEST in names):
        raise SensedexError(f"{folder} exists and is not an index; choose another name")
    if MANIFEST in names and not force:
        raise SensedexError(f"{folder} exists; pass `force=True` to replace it, or `append` to add")


@contextmanager
def locked(folder: Path) -> Iterator[None]:
    """Hold the index's lock, waiting for any other writer to finish."""
    from filelock import FileLock, Timeout

    folder.mkdir(parents=True, exist_ok=True)
    _remove_link(folder / _LOCK)
    lock = FileLock(folder / _LOCK)
    try:
        held = lock.acquire(timeout=0)
    except Timeout:
        log.warning(f"waiting for another writer of {folder}")
        held = lock.acquire()
    with held:
        yield


@contextmanager
def new_generation(folder: Path, manifest: dict[str, Any]) -> Iterator[Path]:
    """A subfolder to fill, under the lock. It goes live with `manifest` as that is by then."""
    # What a killed writer left may be all that stands in the way on a full disk.
    with suppress(SensedexError):
        exists = (folder / MANIFEST).exists()
        _remove_leftovers(folder, read_manifest(folder)["generation"] if exists else "")
    generation = folder / f"generation-{os.urandom(8).hex()}"
    generation.mkdir()
    try:
        yield generation
        for path in (*generation.iterdir(), generation, folder):
            sync(path)
        manifest = {"format": FORMAT, "generation": generation.name, **manifest}
        _remove_link(folder / MANIFEST)
        with replace_whole(folder / MANIFEST) as file:
            json.dump(manifest | {"checksum": _checksum(manifest)}, file, indent=1)
    finally:
        # Ask the disk: an interruption may have come just after the manifest was replaced.
        if not _is_current(generation):
            shutil.rmtree(generation, ignore_errors=True)
    sync(folder)
    _remove_leftovers(folder, generation.name)


def _remove_leftovers(folder: Path, current: str) -> None:
    for name in filter(_is_leftover, [entry.name for entry in folder.iterdir()]):
        if not is_ordinary(folder / name) or (folder / name).is_file():
            (folder / name).unlink()
        elif name != current:
            shutil.rmtree(folder / name, ignore_errors=True)


def _is_current(generation: Path) -> bool:
    try:
        return read_manifest(generation.parent)["generation"] == generation.name
    except SensedexError:
        return False


def _is_leftover(name: str) -> bool:
    return bool(_GENERATION.fullmatch(name) or _DRAFT.fullmatch(name))


def _checksum(manifest: dict[str, Any]) -> str:
    return f"{checksum(json.dumps(manifest, sort_keys=True).encode()):016x}"
