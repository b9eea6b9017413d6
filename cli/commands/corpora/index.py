from dataclasses import asdict, replace
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument, Option

from ....indexer import SensedexError
from ....indexer.support import counted, listed, log
from ... import options
from ...output import printable

if TYPE_CHECKING:
    from ....indexer.corpus.labels import Changes
    from ....indexer.storage.snapshot import Info


def index(
    corpora: Annotated[
        list[Path] | None,
        Argument(metavar="CORPUS...", help="Files or folders: corpora, or raw text."),
    ] = None,
    *,
    output: Annotated[
        str, Option("--output", "-o", metavar="INDEX", help="A path, or a name for indexes/NAME.")
    ],
    documents: Annotated[
        str | None,
        Option(
            metavar="UNIT",
            help="1s (the default) or 3s: sentences. 3w: words around a target. text: whole texts.",
        ),
    ] = None,
    language: options.Language = None,
    no_lowercase: Annotated[bool, Option("--no-lowercase", help="Keep letter case.")] = False,
    stop_words: Annotated[bool, Option("--stop-words", help="Drop the language's.")] = False,
    stop_list: Annotated[Path | None, Option(metavar="FILE", help="Drop these words.")] = None,
    stem: Annotated[bool, Option("--stem", help="Stem with Snowball.")] = False,
    merge_variants: Annotated[
        bool, Option("--merge-variants", help="Merge Czech long and short vowels.")
    ] = False,
    min_count: Annotated[
        int | None, Option(min=1, metavar="N", help="Drop terms that occur fewer than N times.")
    ] = None,
    lemmas: Annotated[bool, Option("--lemmas", help="Index lemmas, not forms.")] = False,
    unlabelled: Annotated[
        list[Path] | None, Option(metavar="FILE", help="Plain text to add. Repeatable.")
    ] = None,
    text_field: options.TextField = None,
    metadata: Annotated[
        Path | None, Option(metavar="TABLE", help="A row for each file: its genre, year and so on.")
    ] = None,
    append: Annotated[bool, Option("--append", help="Add to the index.")] = False,
    force: Annotated[bool, Option("--force", help="Replace the index.")] = False,
    wordnet: options.WordNetPath = None,
    reading: options.CorpusReading,
    printing: options.Printing,
) -> None:
    """Index a sense-annotated corpus, raw text, or a wordnet alone.

    Example: sensedex index annotations.xlsx -o mine --language en
    """
    from ....indexer import Analyzer, Index
    from ....indexer.corpus.documents import Unit
    from ....indexer.corpus.readers import ReadOptions, read_files
    from ....indexer.text.stopwords import read_stop_list

    if append and force:
        raise SensedexError("choose one of --append and --force")
    if not (corpora or wordnet or unlabelled or (append and metadata)):
        raise SensedexError("name a corpus to index, as in: sensedex index train.txt -o NAME")
    asked: dict[str, Any] = {
        "language": language,
        "stop_words": stop_words or bool(stop_list),
        "stop_list": stop_list and read_stop_list(stop_list),
        "stem": stem,
        "merge_variants": merge_variants,
        "min_count": min_count,
        "lemmas": lemmas,
    }
    analysis = {name: value for name, value in asked.items() if value}
    analysis |= {"lowercase": False} if no_lowercase else {}

    existing = Index(output, wordnet) if append else None
    if existing:
        language = language or existing.analyzer.language
        same = Analyzer(**vars(existing.analyzer) | analysis) == existing.analyzer
        if not same or Unit(documents or existing.unit.name) != existing.unit:
            raise SensedexError("--append keeps the index's settings; to change them, use --force")
    how = ReadOptions(
        **reading.keywords(language), raw=True, text_field=text_field, metadata=metadata
    )
    plain = replace(how, format=None, key=None, unlabelled=True)
    chunks = chain(
        read_files(corpora, replace(how, known=existing and existing.resolver)) if corpora else (),
        read_files(unlabelled, plain) if unlabelled else (),
    )
    if existing:
        built = existing.append(chunks, metadata=metadata)
    else:
        built = Index.build(
            chunks,
            output,
            documents=documents or "1s",
            force=force,
            wordnet=wordnet,
            metadata=metadata,
            **analysis,
        )
    info, changes = built.info(), built.changes
    record = asdict(info) | (changes.record() if changes else {})
    printing.show([record], lambda _: _summarise(info, changes))
    if not (info.senses or info.wordnet):
        log.info(f"Next: sensedex search {output} WORD, or sensedex induce {output} WORD")


def _summarise(info: "Info", changes: "Changes | None") -> None:
    if not (info.senses or info.sentences):
        print(printable(f"Indexed {info.wordnet} in {info.path}"))
        return
    sentences, tokens = counted(info.sentences, "sentence"), counted(info.tokens, "token")
    sizes = f"{counted(info.texts, 'text')}, {sentences} and {tokens}"
    if not info.sentences:
        sizes = f"{counted(info.words, 'word')} and {counted(info.senses, 'sense')}"
    elif info.targets or info.senses:
        inventory = f"{counted(info.words, 'word')}, {counted(info.senses, 'sense')}"
        sizes = f"{sentences}, {tokens} and {counted(info.targets, 'target')} ({inventory})"
    print(printable(f"Indexed {sizes} in {info.path}"))
    if info.fields:
        print(printable(f"Metadata: {listed(info.fields)}"))
    if changes and info.senses:
        print(printable(str(changes)))
