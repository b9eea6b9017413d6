"""Putting saved labels into the corpus that a generation is written from."""

from dataclasses import replace
from pathlib import Path

from ...corpus import Corpus, Entry
from ...corpus.labels.changes import Assigned, assign_labels
from ...support import listed, log
from ...wordnet import Places
from ..indexing import write_index
from ..snapshot import Snapshot
from .history import History, read_histories
from .located import Located
from .store import LABELS, Row, damaged, is_behind, saved_stamp, transaction


def caught_up(folder: Path, wordnet: Places | None) -> Snapshot:
    """Open an index with all its saved labels in it. The caller holds the lock."""
    index = Snapshot(folder)
    if is_behind(index):
        rewrite(index, index.corpus)
    return Snapshot(folder, wordnet)


def rewrite(index: Snapshot, corpus: Corpus) -> None:
    """Write the index's corpus, or what it has grown into, under the same settings and the lock."""
    corpus, stamp = with_saved_labels(index.path, corpus, index.corpus)
    wordnets = index._given_wordnet, index._wordnet_place, index.uses_wordnet
    write_index(index.path, corpus, index.analyzer, index.unit, *wordnets, labels=stamp)


def with_saved_labels(folder: Path, corpus: Corpus, earlier: Corpus | None) -> tuple[Corpus, str]:
    """Give a corpus the index's saved labels, and return it with their stamp.

    `earlier` is the index's corpus, which this one is or has grown from, or None for a new start.
    """
    if not saved_stamp(folder):
        return corpus, ""
    located = Located(corpus)
    if earlier is not corpus:
        _note_files(folder, located, earlier and Located(earlier))
    words, stamp = read_histories(folder)
    assigned: list[Assigned] = []
    missing = 0
    for history, contexts in words:
        places, targets = list(history.labels), located.targets(history.word)
        sample = located.sample(history)
        runs = (edges.tolist() for edges in located.addresses.tokens(places))
        for place, first, end in zip(places, *runs, strict=True):
            label = history.standing(place)
            if first < 0:
                missing += bool(label and label.kind == "person")
            elif label or (place in targets and contexts[place].marked):
                senses, origin = (label.senses, label.origin) if label else ({}, "")
                drawn = place in sample and not origin.startswith("model:")
                assigned.append(Assigned(history.word, first, end, senses, origin, drawn))
            elif place in targets:
                assigned.append(Assigned(history.word, first, end, None))
        corpus = _with_glossary(corpus, history)
    if earlier is None:
        kept = sum(each.origin.startswith("person:") for each in assigned)
        gone = f"; {missing:,} more are of sentences that it now lacks, and stay in {LABELS}"
        if kept or missing:
            log.warning(f"the index keeps {kept:,} saved labels{gone if missing else ''}")
    return assign_labels(corpus, assigned), stamp


def _note_files(folder: Path, located: Located, earlier: Located | None) -> None:
    """Record where files now say something new of a saved place, since a later label stands."""
    overruled: list[str] = []
    with transaction(folder, write=True) as store:
        if not store.is_whole():
            raise damaged(folder)
        for word in store.words():
            history, rows = History(word).update(store), list[Row]()
            places = list(history.labels)
            found = located.addresses.tokens(places)[0].tolist()
            for place in (place for place, first in zip(places, found, strict=True) if first >= 0):
                now, label = located.senses(word, place), history.standing(place)
                if earlier:
                    is_news = now != earlier.senses(word, place) or (
                        earlier.is_guess(word, place) and not located.is_guess(word, place)
                    )
                else:  # a file that is as it was, or an old export, overrules nobody
                    known = [history.from_file.get(place, set()), *history.ever_saved[place]]
                    is_news = now not in known
                if is_news:
                    rows += located.rows(word, place) or [Row(place, "", "")]
                    if now and label and label.kind == "person" and now != set(label.senses):
                        overruled.append(f"{word}: {listed(label.senses)} → {listed(sorted(now))}")
            if rows:
                store.add(word, "read", "", rows)
    if overruled and not earlier:
        log.warning(
            f"labels that have changed in the files replace saved ones: {listed(overruled)}"
        )


def _with_glossary(corpus: Corpus, history: History) -> Corpus:
    has_one = corpus.glossary or any(source.format == "glossary" for source in corpus.sources)
    if not (has_one and history.renamed):
        return corpus
    word = history.word
    kept = [e for e in corpus.glossary if e.word != word or e.label not in history.renamed]
    renamed = (Entry(word, label, gloss) for label, gloss in history.glossary.items())
    return replace(corpus, glossary=(*kept, *renamed))
