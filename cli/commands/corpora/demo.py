import io
import shlex
import sys
from importlib.resources import files
from pathlib import Path
from typing import Annotated

from typer import Exit, Option

from ....indexer import SensedexError
from ....indexer.support import log, write_whole
from ...output import styled

_FOLDER = "demo-files"
_TRAIN, _TEST = "sample-train.csv", "sample-test.csv"
_GLOSSARY, _DOCUMENTS, _LABELS = "glossary.csv", "documents.csv", "mouse-labels.csv"


def demo(
    output: Annotated[
        str,
        Option(
            "--output",
            "-o",
            metavar="INDEX",
            help="Where its index goes. INDEX-glossary and INDEX-raw go beside it.",
        ),
    ] = "demo",
    only_files: Annotated[
        bool, Option("--files", help=f"Only write the sample files, in {_FOLDER}/.")
    ] = False,
) -> None:
    """Take a tour on the bundled samples: a corpus, a glossary and raw text, offline.

    Example: sensedex demo
    """
    folder = Path(output).expanduser().parent / _FOLDER
    if only_files:
        _write_samples(folder)
        return
    glossary, raw = (f"{output.rstrip('/')}-{kind}" for kind in ("glossary", "raw"))
    _check_holds_only(output, _TRAIN)
    _check_holds_only(glossary, f"{_FOLDER}/{_GLOSSARY}")
    _check_holds_only(raw, f"{_FOLDER}/{_DOCUMENTS}", f"{_FOLDER}/{_LABELS}")
    _write_samples(folder)
    _show_corpus(folder, output)
    _show_glossary(folder, glossary)
    _show_raw_text(folder, raw)
    _heading("What to try next")
    for purpose, command in (
        ("Tag any English text with WordNet's senses:", "fetch english"),
        ("Browse and label in a browser (needs the web extra):", f"serve {shlex.quote(raw)}"),
        ("Index a corpus, a glossary or raw text of your own:", "index FILE -o NAME"),
    ):
        print(f"{purpose}\n  {styled(f'sensedex {command}', '1')}")
    print("The README links to a tutorial for each starting point.")


def _show_corpus(folder: Path, index: str) -> None:
    _heading("1. From a sense-annotated corpus")
    _step(
        "Index model-labelled English sentences on five ambiguous words.",
        [*_indexing(folder / _TRAIN, index), "--language", "en"],
    )
    _step(
        "See a word's senses, each with an example.", ["senses", index, "crane", "--examples", "1"]
    )
    _step("Read one sense in context.", ["search", index, "crane#bird", "--limit", "3"])
    _step(
        "Score the model on sentences that it has not seen, beside the most frequent sense (mfs).",
        ["evaluate", index, folder / _TEST],
    )
    _step("Tag new text.", ["tag", index], typed="She sat on the bank and watched the river.")


def _show_glossary(folder: Path, index: str) -> None:
    _heading("2. From a glossary, with no examples")
    _step("Index a list of senses and their definitions.", _indexing(folder / _GLOSSARY, index))
    _step("Tag new text.", ["tag", index], typed="A PC locked the suspect in a cell.")


def _show_raw_text(folder: Path, index: str) -> None:
    _heading("3. From raw text")
    _step(
        "Index short documents that have a genre and no labels.",
        [*_indexing(folder / _DOCUMENTS, index), "--language", "en"],
    )
    _step(
        "Sort a word's occurrences into two senses, without any label.",
        ["induce", index, "mouse", "--senses", "2", "--examples", "2"],
    )
    _step(
        "Add labels for a random sample of the occurrences.",
        ["index", folder / _LABELS, "-o", index, "--append"],
    )
    _step("Estimate each sense's share in each genre.", ["senses", index, "mouse", "--by", "genre"])


def _write_samples(folder: Path) -> None:
    """Copy the samples out of the package. A file that is there already may have been edited."""
    names = _TRAIN, _TEST, _GLOSSARY, _DOCUMENTS, _LABELS
    for name in names:
        sample, copy = (files("sensedex.indexer") / "data" / name).read_bytes(), folder / name
        if not copy.exists():
            with write_whole(copy, "wb") as file:
                file.write(sample)
        elif copy.read_bytes() != sample:
            log.warning(f"{copy} differs from the sample, and is kept; delete it for a new copy")
    print(f"The samples, which a language model wrote, are in {folder}:\n  {'  '.join(names)}")


def _exists(index: str) -> bool:
    from ....indexer.storage.generations import MANIFEST, locate

    return (locate(index) / MANIFEST).exists()


def _check_holds_only(index: str, *samples: str) -> None:
    """Refuse to replace an index that the demo did not make, or that has been added to."""
    from ....indexer import Index

    if _exists(index):
        paths = [Path(source.path) for source in Index(index).sources]
        if not paths or not all(any(map(path.match, samples)) for path in paths):
            raise SensedexError(f"the index {index} holds other text; run: sensedex demo -o NAME")


def _indexing(corpus: Path, index: str) -> list[str | Path]:
    return ["index", corpus, "-o", index, *(["--force"] if _exists(index) else [])]


def _heading(text: str) -> None:
    print(styled(f"\n{text}\n{'=' * len(text)}", "1"))


def _step(purpose: str, command: list[str | Path], typed: str = "") -> None:
    from ...main import run

    arguments, pipe = list(map(str, command)), f'echo "{typed}" | ' if typed else ""
    print(styled(f"\n# {purpose}", "2"))
    print(styled(f"$ {pipe}sensedex {shlex.join(arguments)}", "1"), flush=True)
    keyboard, sys.stdin = sys.stdin, io.TextIOWrapper(io.BytesIO(typed.encode()))
    try:
        status = run(arguments)
    finally:
        sys.stdin = keyboard
    if status:
        raise Exit(status)
