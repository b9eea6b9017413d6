"""What `tag` writes: records, a table to correct, inline tags and CoNLL-U."""

import json
import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import cache, lru_cache, partial
from itertools import chain, count, pairwise
from operator import add
from pathlib import PurePath
from tempfile import TemporaryFile
from typing import Any

import numpy as np

from ...indexer.corpus import Corpus, Sense
from ...indexer.corpus.readers.conllu import ESCAPES
from ...indexer.corpus.readers.table.rows import COLUMNS
from ...indexer.corpus.readers.table.sheets import fold_heading
from ...indexer.corpus.writers import conllu_lines
from ...indexer.support import offsets, pick
from .answers import Tagged
from .inputs import Input, Writer

Record = dict[str, Any]

CANDIDATES = 12
"""How many senses a table's row offers to choose from, unless `top` says."""

_WORD_LINE = re.compile(r"\s*\d+\t")
_ENTRIES = {
    "Sense=": "sense",
    "Confidence=": "confidence",
    "Supersense=": "supersense",
    "ILI=": "ili",
    "Target=": "word",
}
"""What goes in CoNLL-U's MISC, and the field of a tag that each entry holds."""
_OUR_KEYS = tuple(_ENTRIES)
_HAS_OUR_KEY = re.compile("|".join(_OUR_KEYS)).search
_OUR_COLUMNS = {"confidence", "candidates", "source", "supersense", "ili"}
_ESCAPING = str.maketrans(ESCAPES)


def json_lines(batches: Iterable[Tagged], _: Input) -> Iterator[str]:
    """Yield each tag's record as a line of JSON, without its line end."""
    return chain.from_iterable(batch.json_lines() for batch in batches)


def by_sentence(batches: Iterable[Tagged], _: Input) -> Iterator[Record]:
    """Yield each sentence that has tags: its `source`, its `text`, and its `tags`.

    A tag is a pair of its form and its best meanings.
    """
    for batch in batches:
        texts, _starts, forms = _contexts(batch)
        tags = list(zip(forms, batch.meanings(batch.top), strict=True))
        sentences, first = np.unique(batch.corpus.target_sentence[batch.targets], return_index=True)
        runs = pairwise([*first.tolist(), len(tags)])
        for source, (a, b) in zip(batch.corpus.sentence_source.at(sentences), runs, strict=True):
            yield {"source": source, "text": texts[a], "tags": tags[a:b]}


def singly(batches: Iterable[Tagged], input: Input) -> Iterator[Record]:
    """Do as `by_sentence` does, but repeat the sentence for each of its tags."""
    return (each | {"tags": [tag]} for each in by_sentence(batches, input) for tag in each["tags"])


def table_rows(batches: Iterable[Tagged], _: Input) -> Iterator[Record]:
    """Yield rows that `index` reads back, whatever is typed over `sense`.

    They have no `gloss`, which would then be learnt for the wrong sense.
    """
    for batch in batches:
        tags, (texts, starts, forms) = batch.columns, _contexts(batch)
        columns = {
            "sentence": texts,
            "form": forms,
            "word": tags["word"],
            "sense": tags["sense"],
            "confidence": tags["confidence"],
            "candidates": _offers(batch),
            "start": starts,
            "source": tags["source"],
        }
        if batch.view.wordnet:
            columns |= {"supersense": tags["supersense"], "ili": tags["ili"]}
        for cells, about in zip(zip(*columns.values(), strict=True), tags["metadata"], strict=True):
            row = dict(zip(columns, cells, strict=True))
            yield row | {_heading(name): value for name, value in about.items()} if about else row


def under_one_header(rows: Iterable[Record]) -> Iterator[Record]:
    """Give every row the columns that any of them has. Meanwhile they wait on disk."""
    header: Record = {}
    with TemporaryFile("w+", encoding="ascii") as held:
        for row in rows:
            header |= dict.fromkeys(row)
            held.write(json.dumps(row) + "\n")
        held.seek(0)
        yield from (header | json.loads(line) for line in held)


def inline(batches: Iterable[Tagged], _: Input) -> Iterator[str]:
    """Write a sentence a line, with `word-N` for each target. With WordNet, N is its number."""
    previous = 0
    for batch in batches:
        corpus, resolver = batch.corpus, batch.view.resolver
        tokens = list(corpus.form.map(resolver.inline_form))
        senses = map(Sense, batch.columns["word"], batch.columns["sense"])
        written = map(cache(resolver.inline_tag), senses)
        for token, tag in zip(corpus.target_token[batch.targets].tolist(), written, strict=True):
            tokens[token] = tag
        for part in corpus.part_token[pick(corpus.part_start, batch.targets)[0]].tolist():
            tokens[part] = ""
        starts = corpus.sentence_start.tolist()
        for first, end in pairwise(corpus.text_start.tolist()):
            if previous and max(previous, end - first) > 1:
                yield "\n"
            previous = end - first
            for sentence in pairwise(starts[first : end + 1]):
                yield " ".join(filter(None, tokens[slice(*sentence)])) + "\n"


def conllu(batches: Iterable[Tagged], input: Input) -> Iterator[str]:
    """Write CoNLL-U with each target's sense in MISC. CoNLL-U input keeps all else."""
    if input.format == "conllu":
        line = "\n"
        marks = chain.from_iterable(_marks(batch, batch.corpus) for batch in batches)
        for line in _marked(input.lines(), marks):
            yield line
        if line.strip():  # or the next file's first sentence would join this one
            yield "\n" if line.endswith(("\n", "\r")) else "\n\n"
        return
    name, origin = "_".join(PurePath(input.name).stem.split()).strip("<>"), ""
    numbers = count()
    for batch in batches:
        words = batch.corpus.unjoined or batch.corpus
        corpus = replace(
            words.without_gold(),
            sources=tuple(
                replace(each, wordnet=bool(batch.view.wordnet)) for each in words.sources
            ),
            target_word=batch.ranking.batch.corpus.target_word,
        )
        lines = conllu_lines(corpus.select_targets(batch.targets))
        texts = iter(corpus.sentence_text.tolist())
        for line in _marked(lines, iter(_marks(batch, corpus))):
            if line.startswith("# sent_id"):
                yield f"# sent_id = {name}-{next(numbers)}\n"
                if words.passages:  # a corpus's metadata is in its lines already
                    yield from map(_comment, words.about(next(texts)).items())
            elif line != origin:
                origin = line if line.startswith("# sensedex") else origin
                yield line


def _comment(column: tuple[str, Any]) -> str:
    """Write a document's column on one line, as the GUM treebank writes its metadata."""
    name, value = column
    text = value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
    return " ".join(f"# meta::{name} = {text}".split()) + "\n"


def _marks(batch: Tagged, corpus: Corpus) -> list[list[str]]:
    """List the entries for MISC of each token in the corpus, which has the batch's targets."""
    marks: list[list[str]] = [[]] * corpus.tokens
    entries = (
        map(cache(partial(_entry, key)), batch.columns[name]) for key, name in _ENTRIES.items()
    )
    for token, *some in zip(corpus.target_token[batch.targets].tolist(), *entries, strict=True):
        marks[token] = marks[token] or list(filter(None, some))
    return marks


def _entry(key: str, value: str | float) -> str:
    return key + str(value).translate(_ESCAPING) if value != "" else ""


def _marked(lines: Iterable[str], marks: Iterator[list[str]]) -> Iterator[str]:
    for line in lines:
        if _WORD_LINE.match(line):
            mark = next(marks)
            if mark or _HAS_OUR_KEY(line):
                body = line.rstrip()
                columns, _, misc = body.rpartition("\t")
                kept = [e for e in misc.split("|") if e != "_" and not e.startswith(_OUR_KEYS)]
                line = f"{columns}\t{'|'.join(kept + mark) or '_'}{line[len(body) :]}"
        yield line


def _contexts(batch: Tagged) -> tuple[list[str], list[int], list[str]]:
    """List each tag's sentence as one line, and its target's start and form in that."""
    corpus = batch.corpus
    whole = "".join(map(add, corpus.form, corpus.space))
    place = offsets(corpus.form.apply(len) + corpus.space.apply(len))
    edges = place[corpus.sentence_start]
    texts = [whole[start:end].rstrip() for start, end in pairwise(edges.tolist())]
    first, last = (edge[batch.targets] for edge in corpus.target_edges())
    sentences = corpus.target_sentence[batch.targets]
    starts = (place[first] - edges[sentences]).tolist()
    return [texts[number] for number in sentences.tolist()], starts, corpus.forms(first, last)


@lru_cache
def _heading(name: str) -> str:
    """Rename a document's column if it would be read back as one of the table's own."""
    taken = _OUR_COLUMNS.union(*COLUMNS.values())
    return f"document_{name}" if fold_heading(name) in taken else name


def _offers(batch: Tagged) -> Iterator[str]:
    """Spell the senses that each tag's row offers to choose from."""
    senses, runs = batch.best_senses(batch.top if batch.top > 1 else CANDIDATES)
    percents = map(cache("{:.0%}".format), senses["confidence"])
    offers = [
        f"{sense} ({percent}) {gloss}".rstrip()
        for sense, percent, gloss in zip(senses["sense"], percents, senses["gloss"], strict=True)
    ]
    return (" | ".join(offers[run]) for run in runs)


WRITERS: dict[str, Writer[Any]] = {
    "readable": by_sentence,
    "json": json_lines,
    "csv": table_rows,
    "inline": inline,
    "conllu": conllu,
}
