"""A Corpus as lines of text that the readers take back."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from functools import cache
from itertools import pairwise

import numpy as np

from ..support import batches
from . import Corpus
from .readers.conllu import ESCAPES

_UPOS = re.compile("ADJ|ADP|ADV|AUX|CCONJ|DET|INTJ|NOUN|NUM|PART|PRON|PROPN|PUNCT|SCONJ|SYM|VERB|X")
_NUMBERED = re.compile(r".+-([0-9]+)")
_ESCAPING = str.maketrans(ESCAPES)
_GAPS = ("", " ", "\n", "\n\n")
_BATCH = 4096  # tokens, whose pieces then stay in the processor's cache


def inline_lines(corpus: Corpus) -> Iterator[str]:
    """Yield runs of lines: a sentence a line, with a blank line between texts if any are known.

    A target is followed by its first sense's number or, if that has none, by its whole label.
    """
    forms = list(corpus.form.values)
    if (joined := "".join(forms)).split(maxsplit=1) != [joined]:
        forms = ["_".join(form.split()) for form in forms]
    tags = ["", *map(_inline_tag, corpus.gold_label.values)]
    # Each token is two pieces: its form, and its ending, which is any tag and then a gap.
    pieces = np.array([*forms, *(tag + gap for tag in tags for gap in _GAPS)], object)
    ending, start = corpus.space.apply(bool), corpus.sentence_start
    ending[start[1:] - 1] = _GAPS.index("\n")
    if corpus.text_known.any():
        ending[start[corpus.passage_start[1:-1]] - 1] = _GAPS.index("\n\n")
    label = corpus.gold_label.ids[corpus.gold_start[:-1][corpus.labelled]]
    ending[corpus.target_token[corpus.labelled]] += len(_GAPS) * (label + 1)
    for some in batches(start, _BATCH):
        tokens = slice(start[some.start], start[some.stop])
        pairs = np.column_stack([corpus.form.ids[tokens], ending[tokens] + len(forms)])
        yield "".join(pieces.take(pairs.ravel()).tolist())


def conllu_lines(corpus: Corpus) -> Iterator[str]:
    """CoNLL-U that holds all of the corpus but its line numbers. docs/formats.md has its keys."""
    columns = zip(corpus.form, corpus.space, corpus.lemma, corpus.pos, strict=True)
    fields = list(map(cache(lambda token: _fields(*token)), columns))
    marks = _target_marks(corpus)
    forms, spaces = list(corpus.form), list(corpus.space)
    starts = corpus.sentence_start.tolist()
    last = None
    for text, sentences in enumerate(pairwise(corpus.text_start.tolist())):
        source, known = corpus.sources[corpus.text_source[text]], corpus.text_known[text]
        origin = f"Format={source.format}|WordNet={_yes(source.wordnet)}|Texts={_yes(known)}"
        if origin != last:
            yield f"# sensedex = {origin}\n"
        if known or origin != last:
            name = _one_line(corpus.text_name[text])
            yield f"# newdoc id = {name}\n" if name else "# newdoc\n"
            if metadata := corpus.text_metadata[text]:
                yield f"# metadata = {metadata}\n"
        last = origin
        for sentence in range(*sentences):
            tokens = range(starts[sentence], starts[sentence + 1])
            yield f"# sent_id = {sentence + 1}\n"
            yield f"# text = {_one_line(''.join(forms[i] + spaces[i] for i in tokens))}\n"
            for number, token in enumerate(tokens, 1):
                head, misc = fields[token]
                yield f"{number}\t{head}\t{'|'.join(misc + marks.get(token, [])) or '_'}\n"
            yield "\n"


def _inline_tag(label: str) -> str:
    numbered = _NUMBERED.fullmatch(label)
    return "-" + (numbered[1] if numbered else "_".join(label.split()))


def _fields(form: str, space: str, lemma: str, tag: str) -> tuple[str, list[str]]:
    """A word's columns from FORM to DEPS, and the MISC entries for what those cannot hold."""
    misc = [] if space == " " else [_entry("SpacesAfter", [space]) if space else "SpaceAfter=No"]
    shown_form, shown_lemma, shown_tag = (_one_line(value) or "_" for value in (form, lemma, tag))
    if shown_form != form:
        misc.append(_entry("Form", [form]))
    if lemma != ("" if shown_lemma == "_" != shown_form else shown_lemma):
        misc.append(_entry("Lemma", [lemma]))
    if tag != ("" if shown_tag == "_" else shown_tag):
        misc.append(_entry("Tag", [tag]))
    tags = (shown_tag, "_") if _UPOS.fullmatch(tag) else ("_", shown_tag)
    return "\t".join([shown_form, shown_lemma, *tags, *"____"]), misc


def _target_marks(corpus: Corpus) -> dict[int, list[str]]:
    """The MISC entries of each token that is a target."""
    labels, owners, glosses = map(list, (corpus.gold_label, corpus.gold_word, corpus.gold_gloss))
    parts = corpus.part_token - corpus.sentence_start[corpus.token_sentence[corpus.part_token]] + 1
    numbers = list(map(str, parts.tolist()))
    origins = list(corpus.gold_origin)
    marks: dict[int, list[str]] = {}
    seen: Counter[int] = Counter()
    for token, id, word, gold, further in zip(
        corpus.target_token.tolist(),
        corpus.target_id,
        corpus.target_word,
        pairwise(corpus.gold_start.tolist()),
        pairwise(corpus.part_start.tolist()),
        strict=True,
    ):
        rows = slice(*gold)
        entries = {
            "Target": [word],
            "Id": [id] if id else [],
            "Sense": labels[rows],
            "SenseOf": owners[rows] if set(owners[rows]) - {word} else [],
            "Gloss": [gloss for gloss in glosses[rows][:1] if gloss],
            "Origin": [origin for origin in origins[rows][:1] if origin.startswith("model:")],
            "Parts": numbers[slice(*further)],
        }
        seen[token] += 1
        suffix = str(seen[token]) if seen[token] > 1 else ""
        marks.setdefault(token, []).extend(
            _entry(key + suffix, values) for key, values in entries.items() if values
        )
    return marks


def _entry(key: str, values: Iterable[str]) -> str:
    return f"{key}={','.join(value.translate(_ESCAPING) for value in values)}"


def _one_line(text: str) -> str:
    return " ".join(text.split())


def _yes(flag: bool) -> str:
    return "Yes" if flag else "No"
