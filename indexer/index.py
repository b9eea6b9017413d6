"""An index on disk: building it, adding to it and querying it."""

import os
from collections.abc import Sequence
from functools import cached_property
from typing import TYPE_CHECKING, cast

from .corpus.documents import Unit
from .storage.generations import LABELS, check_replaceable, locate, locked
from .storage.snapshot import Snapshot
from .support import PathName, SensedexError, log
from .text.analyzer import Analyzer
from .wordnet import Places, find_wordnet

if TYPE_CHECKING:
    from .corpus.labels import Changes
    from .corpus.readers import CorpusLike
    from .query.collocations import Collocation
    from .query.concordance import Concordance
    from .query.subcorpus import Where
    from .stats import Stats
    from .storage.saved.editing import SavedLabels


class Index(Snapshot):
    """An index, opened by its path or by a bare name under `indexes/`.

    >>> sensedex.Index("demo").info().words
    5
    """

    changes: "Changes | None" = None
    """What `append` did, on the index that it returns."""

    def __init__(self, path: PathName, wordnet: Places | None = None) -> None:
        """Open an index, having first indexed any labels that were saved since it was written."""
        super().__init__(path, wordnet)
        if not os.path.lexists(self.path / LABELS):
            return
        from .storage.saved.store import is_behind

        if is_behind(self):
            from .storage.saved.applying import caught_up

            if not os.access(self.path, os.W_OK):
                raise SensedexError(
                    f"{self.path} is read-only, and has saved labels that are not indexed yet; "
                    "copy it to a folder of your own"
                )
            try:
                with locked(self.path):
                    folder = caught_up(self.path, None).path
            except OSError as error:
                raise SensedexError(
                    f"the labels are saved in {self.path / LABELS}, but cannot be indexed "
                    f"({error.strerror}); the next command that opens the index tries again"
                ) from error
            vars(self).clear()
            super().__init__(folder, wordnet)

    @cached_property
    def labels(self) -> "SavedLabels":
        """What saves labels into this index, renames its senses, and undoes either."""
        from .storage.saved.editing import SavedLabels

        return SavedLabels(self)

    @classmethod
    def build(
        cls,
        corpus: "CorpusLike | None",
        path: PathName,
        *,
        documents: str = "1s",
        language: str | None = None,
        lowercase: bool = True,
        stop_words: bool | None = None,
        stop_list: Sequence[str] = (),
        stem: bool = False,
        merge_variants: bool = False,
        min_count: int = 1,
        lemmas: bool = False,
        force: bool = False,
        wordnet: Places | None = None,
        metadata: PathName | None = None,
    ) -> "Index":
        """Index a sense-annotated corpus or raw text, and return the index.

        Args:
            corpus: A file, a folder or a `Corpus`, or several of them. None makes an index of
                `wordnet` alone.
            path: Where the index goes. A bare name stands for `indexes/NAME`.
            documents: What a document is: `1s` or `3s` (sentences), `3w` (words either side of
                a target) or `text`.
            language: An ISO 639 code. By default it is that of the wordnet, if there is one.
            lowercase: Put terms in lower case.
            stop_words: Drop stop words. By default, only if `stop_list` is given.
            stop_list: The stop words, in place of the language's.
            stem: Stem terms with Snowball.
            merge_variants: Merge Czech long vowels with the short ones.
            min_count: Drop the terms that occur fewer times than this.
            lemmas: Index lemmas, not forms.
            force: Replace any index that is at `path`.
            wordnet: A wordnet's place or a list of places, as `WordNet` takes them. Princeton's
                is needed here only if it is in none of the usual places.
            metadata: A table with a row for each file, whose other columns describe its text.

        >>> corpus = sensedex.Index("demo").corpus
        >>> sensedex.Index.build(corpus, "stemmed", language="en", stem=True).stats("banks").term
        'bank'
        """
        from .corpus.readers import as_corpus
        from .storage.indexing import write_index
        from .storage.labelling import first_corpus
        from .storage.saved.applying import with_saved_labels
        from .storage.saved.rescue import rescue_labels

        folder, unit = locate(path), Unit(documents)
        check_replaceable(folder, force)
        given = find_wordnet(wordnet) if wordnet else None
        if given and given.language != "en":
            language = language or given.language
        corpus = cast("CorpusLike", [] if corpus is None and given else corpus)
        corpus = as_corpus(corpus, language=language, raw=True, metadata=metadata)
        alone = given and not (corpus.targets or corpus.glossary)
        if given and corpus.wordnet and given.language != "en":
            raise SensedexError(f"this corpus has English sense keys, which {given.title} lacks")
        analyzer = Analyzer(
            language=language or ("en" if corpus.wordnet or alone else None),
            lowercase=lowercase,
            stop_words=stop_words,
            stop_list=stop_list,
            stem=stem,
            merge_variants=merge_variants,
            min_count=min_count,
            lemmas=lemmas,
        )
        if not (corpus.tokens or corpus.glossary or alone):
            raise SensedexError("there is no text to index")
        if corpus.tokens and not corpus.targets and unit.name.endswith("w"):
            raise SensedexError(f"`documents={unit.name}` needs targets; take 1s or text instead")
        has_senses = corpus.labelled.any() or corpus.glossary or alone or (folder / LABELS).exists()
        if corpus.tokens and not has_senses:
            log.warning("No label was found, so the index has no senses yet")
        if lemmas and not (analyzer.language or any(corpus.lemma.values)):
            raise SensedexError("this corpus has no lemmas; add `language` to have them guessed")
        corpus = first_corpus(corpus, analyzer.language, wordnet, metadata)
        with locked(folder):
            check_replaceable(folder, force)
            corpus, stamp = with_saved_labels(folder, corpus, None)
            rescue_labels(folder, corpus)
            write_index(folder, corpus, analyzer, unit, wordnet, labels=stamp)
        return cls(folder)

    def append(self, corpus: "CorpusLike" = (), *, metadata: PathName | None = None) -> "Index":
        """Rebuild the index with more text, under the same settings, and return the new index.

        `corpus` is a file, a folder or a `Corpus`, or several of them. Its labels are read against
        the index's senses, and replace those that the index has for the same places. `metadata`
        is as for `build`, and may describe the earlier texts too.
        """
        from .corpus.readers import as_corpus
        from .storage.labelling import grown_corpus
        from .storage.saved.applying import caught_up, rewrite

        corpus = as_corpus(
            corpus,
            language=self.analyzer.language,
            known=self.resolver,
            raw=True,
            metadata=metadata,
        )
        with locked(self.path):
            index = caught_up(self.path, self._given_wordnet)
            joined, changes = grown_corpus(index, corpus, metadata)
            if joined is not index.corpus or self._given_wordnet:
                rewrite(index, joined)
        grown = Index(self.path)
        grown.changes = changes
        return grown

    def stats(self, query: str, *, where: "Where" = None) -> "Stats":
        """Return the statistics of a term, a sense or a word. `where` is as for `search`.

        >>> sorted(sensedex.Index("demo").stats("bank").senses)
        ['money', 'river']
        """
        from .stats import stats

        return stats(self, query, where=where)[0]

    def search(
        self,
        query: str,
        *,
        sense: str | None = None,
        sort: str | None = None,
        sample: int = 0,
        seed: int = 0,
        limit: int = 20,
        page: int = 1,
        context: int = 15,
        where: "Where" = None,
    ) -> "Concordance":
        """Find a query's hits, and return a page of concordance lines.

        Args:
            query: Terms, senses, phrases and wildcards, joined by AND, OR and NOT.
            sense: Keep only the hits that carry this sense.
            sort: `left`, `right`, `match` or `sense`. By default, hits are in the corpus's order.
            sample: Draw so many hits at random; 0 keeps all of them.
            seed: The seed of that draw.
            limit: Lines on a page; 0 puts all of them on one.
            page: Which page to return, from 1.
            context: Tokens either side of a hit; 0 gives its whole sentence.
            where: Keep to the texts with some metadata, as in `"genre=news"` or `{"year": 2020}`.

        >>> [line.sense for line in sensedex.Index("demo").search("bank#river", limit=2)]
        ['river', 'river']
        """
        from .query.concordance import search

        return search(
            self,
            query,
            sense=sense,
            sort=sort,
            sample=sample,
            seed=seed,
            limit=limit,
            page=page,
            context=context,
            where=where,
        )

    def collocations(
        self,
        query: str,
        *,
        measure: str = "logdice",
        left: int = 3,
        right: int = 3,
        min_count: int = 2,
        limit: int = 20,
        where: "Where" = None,
        sense: str | None = None,
    ) -> "list[Collocation]":
        """List the terms that occur near a query's hits, the most strongly associated first.

        Args:
            query: A term, a sense, or any query that `search` takes.
            measure: `logdice`, `pmi`, `t-score` or `log-likelihood`.
            left: Terms before a hit, inside its sentence. What analysis dropped is stepped over.
            right: Terms after a hit.
            min_count: How often a collocate must occur in those spans.
            limit: How many collocates to list; 0 lists all of them.
            where: Keep to the texts with some metadata, as in `"genre=news"` or `{"year": 2020}`.
            sense: Keep to the hits with this sense, as in `search`.

        >>> [each.term for each in sensedex.Index("demo").collocations("bank#money", limit=1)]
        ['the']
        """
        from .query.collocations import collocations

        return collocations(
            self,
            query,
            measure=measure,
            left=left,
            right=right,
            min_count=min_count,
            limit=limit,
            where=where,
            sense=sense,
        )
