"""Keeping the labels that replacing an index would discard, because no file has them any more."""

from collections.abc import Iterator
from contextlib import suppress
from itertools import count
from pathlib import Path
from typing import Any

import numpy as np

from ...corpus import Corpus, Source
from ...support import SensedexError, counted, file_hash, listed, log, replace_whole, write_csv
from ..snapshot import Snapshot
from .export import label_record
from .located import Located


def rescue_labels(folder: Path, corpus: Corpus) -> None:
    """Before `corpus` replaces the index's, write such labels to a table in the index's folder."""
    try:
        index, contents = Snapshot(folder), {"", *(source.sha256 for source in corpus.sources)}
        unread = (s for s in index.sources if not (s.traits.raw or s.sha256 in contents))
        gone = list(dict.fromkeys(source.path for source in unread if not _is_intact(source)))
        records = list(_lacking(Located(index.corpus), Located(corpus), gone)) if gone else []
    except SensedexError:  # there is no index yet, or it is being replaced for being damaged
        return
    if not records:
        return
    table = next(path for n in count(1) if not (path := folder / f"rescued-{n}.csv").exists())
    fields = dict.fromkeys((name for record in records for name in record), "")
    with replace_whole(table) as file:
        write_csv((fields | record for record in records), file)
    log.warning(
        f"the earlier index had labels from {listed(gone, 3)}, which has since changed or gone; "
        f"{table} keeps {counted(len(records), 'label')}, and can be appended"
    )


def _is_intact(source: Source) -> bool:
    """Tell whether a file is still as it was when it was indexed."""
    with suppress(OSError):
        return Path(source.path).is_file() and file_hash(source.path) == source.sha256
    return False


def _lacking(old: Located, new: Located, gone: list[str]) -> Iterator[dict[str, Any]]:
    """Yield the labels by people or from the `gone` files, at places that now have none by hand."""
    files, by_hand = {f"file:{path}" for path in gone}, new.corpus.labelled & ~new.corpus.by_model
    wanted = old.corpus.origins().apply(lambda x: x in files or x.startswith("person:"), bool)
    for word in old.corpus.gold_word.take(np.flatnonzero(wanted)).values:
        kept = {place for place, target in new.targets(word).items() if by_hand[target]}
        places = [
            place
            for place, target in old.targets(word).items()
            if place not in kept and wanted[slice(*old.corpus.gold_start[target:][:2])].any()
        ]
        for place, context in old.contexts(word, places):
            for row in old.rows(word, place):
                name = row.origin.removeprefix("person:") * row.origin.startswith("person:")
                yield label_record(word, row.label, context, name, bool(row.drawn), gloss=row.gloss)
