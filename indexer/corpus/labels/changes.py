"""Applying labels to a corpus: a later label for the same place replaces the earlier."""

from collections import defaultdict
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

import numpy as np

from ...support import Array, Column, offsets
from .. import Corpus, Sense, Source
from ..builder import CorpusBuilder
from .places import Copies, Letters, copies_of_sentences


class Change(NamedTuple):
    """A place whose senses were replaced."""

    place: str
    """The file and line of the later label."""
    before: list[Sense]
    after: list[Sense]

    def __str__(self) -> str:
        old, new = (" and ".join(sense.label for sense in each) for each in self[1:])
        return f"{self.place} {self.after[0].word}: {old} → {new}"


@dataclass
class Changes:
    """What later files did to the labels that came before them."""

    added: int = 0
    """Labels at places that had none, or only a model's with the same sense."""
    changed: list[Change] = field(default_factory=list)
    same: int = 0
    """Labels that were there already."""
    repeated: int = 0
    """Sentences that were there already, and are kept once."""
    left_behind: list[str] = field(default_factory=list)
    """The places of labelled sentences that a later version of their file no longer has."""
    new_senses: list[Sense] = field(default_factory=list)
    """The senses that neither the index nor its WordNet had."""

    def record(self) -> dict[str, Any]:
        return {
            "labels_added": self.added,
            "labels_changed": len(self.changed),
            "new_senses": [f"{word}#{label}" for word, label in self.new_senses],
        }

    def __str__(self) -> str:
        same = f", {self.same:,} there already" if self.same else ""
        new = ", ".join(self.record()["new_senses"]) or "none"
        return (
            f"Labels: {self.added:,} added, {len(self.changed):,} changed{same}. New senses: {new}"
        )


def merge_labels(corpus: Corpus, settled: int = 0) -> tuple[Corpus, Changes]:
    """Keep each sentence that a later file repeats once, with the latest label for each place.

    The first `settled` sentences are an index's own: they all stay, and count as one file.
    A target without a sense replaces nothing, and a model's label replaces only a model's.
    """
    merger = _Merger(corpus)
    again = np.zeros(corpus.sentences, bool)
    for copies in copies_of_sentences(corpus, settled):
        merger.merge(copies)
        again[copies.earlier] = True
    changes = merger.changes
    changes.left_behind = _left_behind(corpus, settled, again)
    later = int(corpus.labelled[corpus.target_sentence >= settled].sum())
    changes.added = later - changes.same - len(changes.changed)
    return merger.result(), changes


def _left_behind(corpus: Corpus, settled: int, again: Array) -> list[str]:
    """A later file is a version of an earlier if it has its path, and some of its sentences."""
    files = Column.of(source.path for source in corpus.sources).ids
    files = files[corpus.text_source[corpus.sentence_text]]
    edited = np.intersect1d(files[again], files[settled:])
    labelled = np.unique(corpus.target_sentence[corpus.labelled])
    gone = labelled[(labelled < settled) & ~again[labelled] & np.isin(files[labelled], edited)]
    return list(map(corpus.place, gone.tolist()))


class Assigned(NamedTuple):
    """What a word's occurrence at the tokens `first:end` is to be."""

    word: str
    first: int
    end: int
    senses: dict[str, str] | None
    """Each label with its gloss. None means that it is no target."""
    origin: str = ""
    drawn: bool = False


def assign_labels(corpus: Corpus, assigned: list[Assigned]) -> Corpus:
    """Replace the senses at these places. A target that is there keeps its id and its tokens."""
    first = corpus.target_edges()[0].tolist()
    at = dict(zip(zip(corpus.target_word, first, strict=True), range(corpus.targets), strict=True))
    kept, builder = np.ones(corpus.targets, bool), CorpusBuilder(Source("", "plain"))
    for each in assigned:
        head, id, parts = each.first, "", range(each.first + 1, each.end)
        if (target := at.get((each.word, each.first))) is not None:
            kept[target], id = False, corpus.target_id[target]
            head, parts = int(corpus.target_token[target]), corpus.parts(target).tolist()
        if each.senses is not None:
            builder.target(
                head,
                each.word,
                [Sense(each.word, label) for label in each.senses],
                id=id,
                gloss=next(iter(each.senses.values())) if len(each.senses) == 1 else "",
                parts=parts,
                origin=each.origin,
                sampling="random" if each.drawn else "chosen",
            )
    return corpus.select_targets(np.flatnonzero(kept)).with_targets_of(builder.flush())


class _Placed(NamedTuple):
    """A target of the corpus, and the tokens that it is now on, its head first."""

    target: int
    tokens: list[int]

    @property
    def start(self) -> int:
        return min(self.tokens)


class _Merger:
    """Moves the targets of later copies of a sentence to the earlier."""

    def __init__(self, corpus: Corpus) -> None:
        self.corpus, self.changes = corpus, Changes()
        self._dropped = np.zeros(corpus.sentences, bool)
        self._first = np.searchsorted(corpus.target_token, corpus.sentence_start)
        self._glossed = np.zeros(corpus.targets, bool)
        self._glossed[corpus.gold_target[corpus.gold_gloss.apply(bool, bool)]] = True
        self._later: list[int] = []
        self._held: dict[int, dict[int, list[_Placed]]] = {}

    def merge(self, copies: Copies) -> None:
        later = copies.later
        earlier = [sentence for sentence in copies.earlier if not self._dropped[sentence]]
        if not earlier or self._dropped[later]:
            return
        here = self._places(later)
        self._later.append(later)
        for token, targets in list(here.items()):
            moved = [
                (sentence, placed)
                for sentence in earlier
                if (placed := _carry(targets, copies.letters[later], copies.letters[sentence]))
            ]
            # A target that starts inside the earlier copy's tokens stays in its own copy.
            if moved:
                self._apply(later, moved)
                del here[token]
        self._dropped[later] = not here
        self.changes.repeated += not here

    def _apply(self, later: int, moved: list[tuple[int, list[_Placed]]]) -> None:
        """Put one place's targets wherever a copy has a label there, or else in the first copy."""
        after = self._senses(moved[0][1])
        labels = sum(bool(self.corpus.labelled[each.target]) for each in moved[0][1])
        glossed = any(self._glossed[each.target] for each in moved[0][1])
        guessed = self.corpus.by_model[moved[0][1][0].target]
        by_hand = any(self._is_by_hand(sentence, some[0].start) for sentence, some in moved)
        if guessed and by_hand:
            self.changes.same += labels
            return
        # A label that agrees with a model's is news: it can be scored, and may be of a sample.
        first_by_hand = not (guessed or by_hand)
        replaced: list[list[Sense]] = []
        for sentence, placed in moved:
            places, start = self._places(sentence), placed[0].start
            if before := self._senses(places.get(start, [])):
                replaced.append(before)
                if after and (set(after) != set(before) or glossed or first_by_hand):
                    places[start] = placed
        if not replaced:
            places, placed = self._places(moved[0][0]), moved[0][1]
            if after or placed[0].start not in places:
                places[placed[0].start] = placed
        elif after:
            different = [before for before in replaced if set(before) != set(after)]
            self.changes.same += 0 if first_by_hand else labels - bool(different)
            if different:
                self.changes.changed.append(Change(self.corpus.place(later), different[0], after))

    def _is_by_hand(self, sentence: int, start: int) -> bool:
        targets = [each.target for each in self._places(sentence).get(start, [])]
        return bool((self.corpus.labelled[targets] & ~self.corpus.by_model[targets]).any())

    def _senses(self, targets: list[_Placed]) -> list[Sense]:
        return [sense for each in targets for sense in self.corpus.gold(each.target)]

    def _places(self, sentence: int) -> dict[int, list[_Placed]]:
        """A sentence's targets as they now stand, by their first token."""
        if sentence not in self._held:
            places = self._held[sentence] = defaultdict(list)
            for target in range(self._first[sentence], self._first[sentence + 1]):
                tokens = [
                    int(self.corpus.target_token[target]),
                    *self.corpus.parts(target).tolist(),
                ]
                places[min(tokens)].append(_Placed(target, tokens))
        return self._held[sentence]

    def result(self) -> Corpus:
        corpus = self.corpus
        if not self._held:
            return corpus
        # A label that moves into another file's text still comes from its own file.
        later = np.isin(corpus.target_sentence[corpus.gold_target], self._later)
        origins = corpus.origins()
        ids = np.where(later, origins.ids, len(origins.values))
        origins = corpus.gold_origin.fill(Column(ids, [*origins.values, ""]))
        corpus = replace(corpus, gold_origin=origins)
        untouched = np.flatnonzero(~np.isin(corpus.target_sentence, list(self._held)))
        placed = [each for held in self._held.values() for some in held.values() for each in some]
        still = corpus.select_targets(untouched)
        parts = np.array([token for each in placed for token in each.tokens[1:]], np.int64)
        sizes = [len(each.tokens) - 1 for each in placed]
        targets = np.array([each.target for each in placed], np.int64)
        heads = np.array([each.tokens[0] for each in placed], np.int64)
        joined = replace(
            corpus.select_targets(np.append(untouched, targets)),
            target_token=np.append(still.target_token, heads),
            part_token=np.append(still.part_token, parts),
            part_start=offsets(np.append(np.diff(still.part_start), sizes)),
        )
        in_order = joined.select_targets(np.argsort(joined.target_token, kind="stable"))
        return in_order.select(np.flatnonzero(~self._dropped))


def _carry(targets: list[_Placed], ours: Letters, theirs: Letters) -> list[_Placed]:
    """Move targets to another copy of their sentence. None move if one does not fit its tokens."""
    moved = []
    for target, tokens in targets:
        covered = [theirs.tokens(*ours.span(token)) for token in tokens]
        if not (covered[0] and covered[tokens.index(min(tokens))]):
            return []
        moved.append(_Placed(target, list(dict.fromkeys(t for some in covered for t in some))))
    return moved
