from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from ....indexer.support import SensedexError, listed, log, progress
from ... import options
from ...profiles import print_profiles

if TYPE_CHECKING:
    from ....indexer import Index
    from ....vectors.induction.groups import Induction


def induce(
    index: options.IndexName,
    words: Annotated[
        list[str] | None,
        Argument(metavar="[WORD]...", help="By default, every word that has targets."),
    ] = None,
    senses: Annotated[
        int | None, Option(min=1, metavar="K", help="Make K groups; by default it is chosen.")
    ] = None,
    encoder: Annotated[
        str | None, Option(metavar="NAME", help="Far better groups: small, base, or a model.")
    ] = None,
    device: Annotated[
        str | None, Option(metavar="NAME", help="Where the encoder runs: cpu, cuda, mps.")
    ] = None,
    where: options.Where = None,
    examples: Annotated[int, Option(min=0, metavar="N", help="For each group.")] = 3,
    answers: Annotated[
        Path | None, Option(metavar="FILE", help="Write each occurrence's id and group.")
    ] = None,
    save: Annotated[bool, Option("--save", help="Make the groups senses of the index.")] = False,
    seed: options.Seed = 0,
    wordnet: options.WordNetPath = None,
    *,
    printing: options.Printing,
) -> None:
    """Find a word's senses without labels, by grouping its occurrences.

    --json prints the groups, and --csv a row for each occurrence, which `index` reads back.

    Example: sensedex induce demo bank --encoder base
    """
    from ....evaluate.outputs import check_outputs
    from ....indexer import Index
    from ....vectors.induction.induce import Inducer
    from ....vectors.view import IndexView

    opened = Index(index, wordnet)
    check_outputs([answers], IndexView(opened))
    named = _words(opened, words or [], where)
    inducer = Inducer(opened, encoder, device)
    found = [
        inducer.induce(word, senses, where=where, examples=examples, seed=seed)
        for word in progress(named, "inducing", unit="word")
    ]
    if answers:
        _write_answers(answers, found)
    if save:
        _save(found)
    if printing.as_csv:
        printing.show(row for each in found for row in each.rows())
    elif printing.as_json:
        printing.show(group for each in found for group in each)
    else:
        groups = [replace(group, gloss=group.likened) for each in found for group in each]
        print_profiles(groups, len(groups), {each.word: len(each.group) for each in found})


def _words(index: "Index", typed: list[str], where: options.Where) -> list[str]:
    """Spell out the words: `bank` may be `bank.n` and `bank.v`, and none is all that are marked."""
    from ....indexer.query.names import words_named
    from ....indexer.query.occurrences import word_named
    from ....indexer.query.subcorpus import subcorpus

    if typed:
        names = (name for word in typed for name in words_named(index, word) or [word])
        return list(dict.fromkeys(word_named(index, name) for name in names))
    corpus, part = index.corpus, subcorpus(index, where)
    marked = corpus.target_word
    if part:
        marked = marked.take(part.sentences[corpus.target_sentence].nonzero()[0])
    if not len(marked):
        raise SensedexError("no word is marked in this text; name the words to induce")
    return sorted(set(marked))


def _write_answers(path: Path, found: "list[Induction]") -> None:
    from ....indexer.keys import write_key

    rows = [
        (each.word, id, label)
        for each in found
        for id, label in zip(each.occurrences.target_ids(), each.labels, strict=True)
    ]
    if len({id for _, id, _ in rows}) == len(rows):
        write_key(path, {id: {label: 1.0} for _, id, label in rows})
        return
    # Senseval's layout tells apart two words' targets that have one id.
    key = {f"{word} {id}": {label: 1.0} for word, id, label in rows}
    if len(key) < len(rows):
        raise SensedexError(
            "some targets of one word share an id, which `answers` needs; use --csv"
        )
    write_key(path, key, {f"{word} {id}": word for word, id, _ in rows})


def _save(found: "list[Induction]") -> None:
    saved, total = sum(each.save() for each in found), sum(len(each.group) for each in found)
    words = listed([each.word for each in found], 5)
    kept = f"; the other {total - saved:,} keep their labels from files or people" * (saved < total)
    log.info(f"Saved the groups of {saved:,} occurrences of {words} as a model's labels{kept}")
