"""Public corpora and WordNet, downloaded on request into the user's cache folder."""

import io
import re
import shutil
import sys
import tempfile
import zipfile
import zlib
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path, PurePosixPath
from typing import Any

from ..support import InputError, SensedexError, file_hash, log, progress, user_cache

MAX_BYTES = 2**30
"""Of an archive, and of what is unpacked from it."""
MAX_FILES = 10_000
_LOCK = "fetching.lock"

_NLTK = "https://raw.githubusercontent.com/nltk/nltk_data/gh-pages/packages/corpora"
_PRINCETON = (
    "Free to use, copy, modify and distribute, provided that Princeton University's copyright "
    "notice and disclaimer stay with every copy."
)


@dataclass(frozen=True)
class Resource:
    """A zip archive with everything in one top folder."""

    url: str
    sha256: str | None
    credit: str
    licence: str
    landmark: str
    """A file that it must hold, by its path below the top folder."""
    wanted: str = ".*"
    """A pattern for the paths that are worth unpacking."""


RESOURCES = {
    "semcor": Resource(
        f"{_NLTK}/semcor.zip",
        "126fa2e829ab63edd5b3fd9de45ef1d60d6880e01e25abc55b5ac7918a824655",
        "SemCor 3.0, by Miller and colleagues at Princeton, mapped to WordNet 3.0 by Rada Mihalcea",
        _PRINCETON,
        "brown1/tagfiles/br-a01.xml",
        r"brown./tagfiles/br-.*\.xml|README.*|LICENSE.*",
    ),
    "wordnet": Resource(
        f"{_NLTK}/wordnet.zip",
        "cbda5ea6eef7f36a97a43d4a75f85e07fccbb4f23657d27b4ccbc93e2646ab59",
        "WordNet 3.0, copyright 2006 by Princeton University",
        _PRINCETON,
        "data.noun",
    ),
    "unified": Resource(
        "http://lcl.uniroma1.it/wsdeval/data/WSD_Evaluation_Framework.zip",
        None,
        "The unified evaluation framework of Raganato, Camacho-Collados and Navigli (2017)",
        "Its authors ask you to cite their paper, and that of each task whose data you use. "
        "For the terms, see http://lcl.uniroma1.it/wsdeval/.",
        "Evaluation_Datasets/ALL/ALL.data.xml",
        # Not the automatically tagged OMSTI corpus, which unpacks to 1.3 GB.
        r"Evaluation_Datasets/.*|Training_Corpora/SemCor/.*|(Training_Corpora/)?[^/]*",
    ),
    "line-hard-serve-interest": Resource(
        f"{_NLTK}/senseval.zip",
        "fbcb658b562969e47a19a45e04c452d874755d157db936d815ca391ca88bfdea",
        "Line, hard and serve, by Leacock and colleagues; interest, by Bruce and Wiebe; "
        "put in Senseval form by Ted Pedersen",
        "NLTK distributes it with permission, and names no licence. "
        "For the terms, see http://www.d.umn.edu/~tpederse/data.html.",
        "line.pos",
    ),
}


def fetch(name: str, source: str | None = None) -> Path:
    """The folder of one of the `RESOURCES`, downloaded and unpacked unless it is there already.

    `source` is another address, or a local copy of the archive. The checksum holds for it too.
    """
    from filelock import FileLock

    if name not in RESOURCES:
        names = ", ".join(["english", *RESOURCES])
        raise SensedexError(f"nothing to fetch is called {name!r}; choose {names}")
    resource, folder = RESOURCES[name], user_cache().absolute() / name
    log.info(f"{resource.credit}.\nLicence: {resource.licence}")
    for earlier in folder.parent.glob(f".{name}.????????"):  # what a killed fetch left
        with suppress(OSError):  # as is the Timeout of a lock that a running fetch holds
            with FileLock(earlier / _LOCK, timeout=0):
                pass
            shutil.rmtree(earlier)
    if (folder / resource.landmark).is_file():
        return folder
    if folder.exists() and not (folder.is_dir() and not any(folder.iterdir())):
        raise SensedexError(f"{folder} lacks {resource.landmark}; move it away and fetch again")
    folder.parent.mkdir(parents=True, exist_ok=True)
    source = source or resource.url
    with (
        tempfile.TemporaryDirectory(prefix=f".{name}.", dir=folder.parent) as scratch,
        FileLock(Path(scratch, _LOCK)),
    ):
        draft = Path(scratch, name)
        _unpack(_download(resource, source, scratch), draft, resource, source)
        if not (folder / resource.landmark).is_file():  # another fetch may have been quicker
            if folder.exists():
                folder.rmdir()
            draft.rename(folder)
    return folder


class _LimitedFile(io.FileIO):
    def write(self, chunk: Any, /) -> int:
        if self.tell() + len(chunk) > MAX_BYTES:
            raise SensedexError(f"the download is over {MAX_BYTES:,} bytes; check its address")
        return super().write(chunk)


def _download(resource: Resource, source: str, scratch: str) -> Path:
    """The archive as a file whose checksum is right."""
    archive = Path(source).expanduser()
    if re.match("https?://", source, re.IGNORECASE):
        import pooch

        log.info(f"Downloading {source}")
        archive = Path(scratch, "archive.zip")
        download = pooch.HTTPDownloader(progressbar=sys.stderr.isatty(), chunk_size=2**16)
        with _LimitedFile(archive, "w") as file:
            try:
                download(source, file, None)
            except (OSError, ValueError) as error:  # the errors of requests are OSErrors
                raise SensedexError(
                    f"could not download {source} ({_cause(error)}); try again, "
                    "or download it another way and pass the file as `source`"
                ) from None
    elif not archive.is_file():
        raise InputError(source, None, "no such file; `source` takes a zip file or a web address")
    digest = file_hash(archive)
    if resource.sha256 is None:
        log.warning(f"No checksum is known for this archive. Its SHA-256 is {digest}")
    elif digest != resource.sha256:
        problem = f"its SHA-256 is {digest}, not {resource.sha256}, so it is damaged or has changed"
        raise InputError(source, None, f"{problem}; nothing was unpacked")
    return archive


def _cause(error: BaseException) -> str:
    """The first of a chain of errors, which says it plainly: `Connection refused`."""
    while earlier := error.__cause__ or error.__context__:
        error = earlier
    return getattr(error, "strerror", None) or str(error)


def _unpack(path: Path, folder: Path, resource: Resource, source: str) -> None:
    try:
        with zipfile.ZipFile(path) as archive:
            for name, member in progress(_wanted(archive, resource).items(), "Unpacking"):
                (folder / name).parent.mkdir(parents=True, exist_ok=True)
                # Links become plain files, and zipfile reads no more than the declared size.
                with archive.open(member) as packed, (folder / name).open("wb") as file:
                    shutil.copyfileobj(packed, file)
    except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError) as error:
        raise InputError(source, None, f"{error}; nothing was unpacked") from None


def _wanted(archive: zipfile.ZipFile, resource: Resource) -> dict[str, zipfile.ZipInfo]:
    """The files to unpack, by their paths below the top folder."""
    members = {}
    for member in archive.infolist():
        path = PurePosixPath(member.filename)
        name = "/".join(path.parts[1:])
        if member.is_dir() or not name or path.parts[0] == "__MACOSX":
            continue
        if re.fullmatch(resource.wanted, name):
            if path.is_absolute() or ".." in path.parts or re.search(r"[\\:]", name):
                raise zipfile.BadZipFile(f"{member.filename!r} would land outside its folder")
            members[name] = member
    if len(members) > MAX_FILES or sum(m.file_size for m in members.values()) > MAX_BYTES:
        raise zipfile.BadZipFile(f"it holds over {MAX_FILES:,} files or {MAX_BYTES:,} bytes")
    if resource.landmark not in members:
        raise zipfile.BadZipFile(f"it lacks {resource.landmark}, so it is another archive")
    return members
