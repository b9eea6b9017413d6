import sys
from collections.abc import Iterable
from contextlib import ExitStack, redirect_stdout
from functools import partial
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

from ....indexer import SensedexError
from ....indexer.support import log, progress
from ... import options
from ...output import Record, data_stream, print_json_lines, print_table, printable, show, styled


def tag(
    index: options.IndexName,
    files: Annotated[
        list[Path] | None,
        Argument(
            metavar="[FILE]...", help="Documents, tables, corpora or folders; else standard input."
        ),
    ] = None,
    model: options.ModelName = None,
    words: Annotated[
        list[str] | None, Option("--words", metavar="LIST", help="Only these words: bank,plant.v.")
    ] = None,
    pos: Annotated[
        list[str] | None, Option("--pos", metavar="LIST", help="Only these of noun,verb,adj,adv.")
    ] = None,
    top: Annotated[int, Option("--top", min=1, metavar="K", help="Show the K best senses.")] = 1,
    min_confidence: Annotated[
        float,
        Option("--min-confidence", metavar="P", help="Only answers at least this sure, 0 to 1."),
    ] = 0.0,
    grain: Annotated[
        str,
        Option("--grain", metavar="NAME", help="fine, or supersense to sum over WordNet's senses."),
    ] = "fine",
    least_sure: Annotated[
        int | None,
        Option("--least-sure", min=1, metavar="N", help="The N answers most worth a check."),
    ] = None,
    as_json: options.Json = False,
    as_csv: Annotated[
        bool, Option("--csv", help="Print a table to correct, which index reads back.")
    ] = False,
    inline: Annotated[
        bool, Option("--inline", help="Print a sentence a line, with word-N tags.")
    ] = False,
    conllu: Annotated[bool, Option("--conllu", help="Print CoNLL-U, with Sense= in MISC.")] = False,
    output: Annotated[
        Path | None, Option("--output", "-o", metavar="FILE", help="Write to this file.")
    ] = None,
    force: Annotated[
        bool, Option("--force", help="Replace that file even if labels in it would be lost.")
    ] = False,
    pretokenized: Annotated[
        bool,
        Option("--pretokenized", help="The text has a sentence a line, and spaces part tokens."),
    ] = False,
    unrelated: Annotated[
        str | None,
        Option("--unrelated", metavar="UNIT", help="Tag each on its own: paragraphs or lines."),
    ] = None,
    text_field: Annotated[
        str | None,
        Option("--text-field", metavar="NAME", help="The column of documents, if not text."),
    ] = None,
    id_field: Annotated[
        str | None, Option("--id-field", metavar="NAME", help="The column of their ids, if not id.")
    ] = None,
    *,
    reading: options.TextReading,
    language: options.Language = None,
    wordnet: options.WordNetPath = None,
    no_backoff: options.NoBackoff = False,
    settings: options.ModelSettings,
    jobs: options.Jobs = 1,
    scheduler: options.Scheduler = None,
) -> None:
    """Give senses to the words of new text.

    Example: echo "She sat on the bank and watched the river." | sensedex tag demo
    """
    from ....indexer.corpus.readers import ReadOptions
    from ....indexer.support import Workers, write_whole
    from ....vectors.disambiguator import as_view
    from ....vectors.tagging import doubts, outputs, overwriting
    from ....vectors.tagging.documents import Fields
    from ....vectors.tagging.inputs import ROWS, STDIN, InputOptions, open_inputs, tag_inputs
    from ....vectors.tagging.selection import Selection, unknown_word_notice
    from ....vectors.tagging.tagger import Tagger

    kind = _kind({"json": as_json, "csv": as_csv, "inline": inline, "conllu": conllu}, output)
    if kind in ("inline", "conllu") and (least_sure or top > 1):
        raise SensedexError(f"--{kind} has one sense for each word; use --json or --csv instead")
    if inline and grain == "supersense":
        raise SensedexError("--inline has no room for a supersense; use --conllu, --json or --csv")
    selection = Selection(words or (), pos or (), top, min_confidence, grain)
    workers, opened = Workers(jobs, scheduler), as_view(index, wordnet)
    if least_sure and not opened.has_corpus:
        raise SensedexError(f"--least-sure needs the index's examples, and {index} is a pack")
    chosen = settings.model(model)
    given = reading.keywords(language or opened.analyzer.language)
    how = InputOptions(ReadOptions(**given), pretokenized, unrelated, Fields(text_field, id_field))
    with ExitStack() as stack:
        stack.enter_context(opened.guard())
        inputs = stack.enter_context(open_inputs(files or [], how, opened.inventory))
        how.notice_unused(inputs)
        if output:
            from ....evaluate.outputs import check_outputs

            sources = ["/dev/stdin" if each.name == STDIN else each.path for each in inputs]
            check_outputs([output], opened, inputs=[*sources, Path(index).expanduser()])
            if not force:
                overwriting.refuse_to_lose_labels(output, opened.resolver)
            stack.enter_context(redirect_stdout(stack.enter_context(write_whole(output))))
        tagger = Tagger(opened, chosen, language=language, backoff=not no_backoff)
        for word in tagger.unknown(selection.words):
            log.warning(unknown_word_notice(word))
        if not files and sys.stdin.isatty():
            log.info("Type a sentence and press Enter. Ctrl-D ends.")
        write = outputs.WRITERS[kind]
        if least_sure:
            each = outputs.singly if kind == "readable" else write
            write = partial(doubts.doubts, each, least_sure)
        found: Iterable[Any] = tag_inputs(tagger, inputs, selection, write, workers)
        if not sys.stdout.isatty():
            found = progress(found, "Tagging", unit="line")
        if least_sure:
            found = doubts.least_sure(found, least_sure)
        if kind == "csv" and (len(inputs) > 1 or inputs[0].format not in ("plain", ROWS)):
            found = outputs.under_one_header(found)
        _print(found, kind)
    if output:
        overwriting.remember_output(output)


def _kind(flags: dict[str, bool], output: Path | None) -> str:
    """The format that a flag asks for, or else the name of the file."""
    asked = [kind for kind, given in flags.items() if given]
    if len(asked) > 1:
        raise SensedexError(f"choose one of --{asked[0]} and --{asked[1]}")
    suffix = output.suffix.lower()[1:].replace("jsonl", "json") if output else ""
    if suffix in ("xlsx", "xls", "ods", "tsv"):
        raise SensedexError(f"{output}: name it .csv, which Excel opens")
    return asked[0] if asked else suffix if suffix in flags else "readable"


def _print(found: Iterable[Any], kind: str) -> None:
    if kind in ("inline", "conllu"):
        data_stream().writelines(found)
    elif kind == "readable":
        _print_sentences(found)
    elif kind == "json":
        print_json_lines(found)
    else:
        show(found, as_json=False, as_csv=True)


def _print_sentences(sentences: Iterable[Record]) -> None:
    """Each sentence, and under it a line for each sense."""
    source = None
    for sentence in sentences:
        name, text, tags = sentence["source"], sentence["text"], sentence["tags"]
        if source is not None:
            print()
        if name != source and name not in ("", "<stdin>"):
            print(styled(printable(name), "2"))
        source = name
        print(styled(printable(text), "1"))
        rows = [
            {
                "form": "" if place else f"  {form}",
                "sense": meaning.sense,
                "synset": meaning.synset,
                "supersense": meaning.supersense,
                "confidence": f"{meaning.confidence * 100:.0f} %",
                "gloss": meaning.gloss,
            }
            for form, meanings in tags
            for place, meaning in enumerate(meanings)
        ]
        used = [key for key in rows[0] if any(row[key] for row in rows)]
        print_table([{key: row[key] for key in used} for row in rows], False, ["confidence"])
    if source is None:
        log.info("No word to tag was found.")
