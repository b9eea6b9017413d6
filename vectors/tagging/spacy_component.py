"""A spaCy pipeline component: `nlp.add_pipe("sensedex", config={"index": "semcor"})`.

spaCy imports this module through its entry point whenever it makes a pipeline, so the rest of the
library is imported only once the component is used.
"""

import shutil
from bisect import bisect_right
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import groupby
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

from spacy.language import Language
from spacy.tokens import Doc, Token

if TYPE_CHECKING:
    from .splitter import Passage
    from .tagger import Tagger

EXTENSIONS = {
    "sense": "sense",
    "sense_word": "word",
    "sense_confidence": "confidence",
    "synset": "synset",
    "gloss": "gloss",
    "supersense": "supersense",
    "ili": "ili",
}
"""The attributes under `token._`, and the field of `Tag` that each holds."""

# Entity labels of OntoNotes and CoNLL. Dates, amounts and the like are made of ordinary words.
_NAMES = {"PERSON", "PER", "ORG", "GPE", "LOC", "FAC", "PRODUCT", "WORK_OF_ART", "EVENT", "LAW"}


@dataclass(eq=False)
class SenseTagger:
    """Gives senses to spaCy's own tokens. Each token of a multiword gets the whole one's sense.

    The index is opened on first use, since `spacy.load` makes a component before it loads its data.
    """

    index: Path | str
    model: str | None = None
    min_confidence: float = 0.0
    grain: str = "fine"
    wordnet: Path | None = None

    def __post_init__(self) -> None:
        for name in EXTENSIONS:
            if not Token.has_extension(name):
                Token.set_extension(name, default=None)

    @cached_property
    def tagger(self) -> "Tagger":
        from ..disambiguator import as_view
        from .tagger import Tagger

        return Tagger(as_view(self._path, self.wordnet), self.model)

    def __reduce__(self) -> tuple[Any, ...]:
        return SenseTagger, (self._path, self.model, self.min_confidence, self.grain, self.wordnet)

    def __call__(self, doc: Doc) -> Doc:
        return next(self.pipe([doc]))

    def pipe(self, docs: Iterable[Doc], batch_size: int = 128) -> Iterator[Doc]:
        from .selection import Selection
        from .splitter import gather

        selection = Selection(min_confidence=self.min_confidence, grain=self.grain)
        for some in gather(docs, lambda _: 1, batch_size):
            for doc in some:
                _clear(doc)
            documents = (self._passages(doc, str(number)) for number, doc in enumerate(some))
            with self.tagger.view.guard():
                batches = self.tagger.document_excerpts(documents)
                tags = [
                    tag for each in self.tagger.answers(batches, selection) for tag in each.tags
                ]
            for tag in tags:
                values = {name: getattr(tag, field) for name, field in EXTENSIONS.items()}
                for token in some[int(tag.source)].char_span(tag.start, tag.end) or ():
                    for name in (name for name in values if values[name] != ""):
                        token._.set(name, values[name])
            yield from some

    def to_disk(self, path: Path | str, *, exclude: Iterable[str] = ()) -> None:
        """Copy the pack, or the index with what the model has cached there, and its WordNet."""
        self.tagger.prepare()
        _copy(self._path, Path(path, "index"))
        # An index holds its own copy of any wordnet but Princeton's folder or zip.
        for place in self.tagger.view.wordnet.paths if self.tagger.view.wordnet else ():
            if not place.resolve().is_relative_to(self._path.resolve()):
                _copy(place, Path(path, "wordnet", place.name))

    def from_disk(self, path: Path | str, *, exclude: Iterable[str] = ()) -> Self:
        """Use the copies that `to_disk` made."""
        folder = Path(path).absolute()
        self.index = self._path = folder / "index"
        self.wordnet = next(folder.glob("wordnet/*"), None)
        vars(self).pop("tagger", None)
        return self

    @cached_property
    def _path(self) -> Path:
        from ...indexer.storage.generations import locate_existing

        return locate_existing(self.index).absolute()

    def _passages(self, doc: Doc, source: str) -> Iterator["Passage"]:
        from ...indexer.corpus.readers.plain import Paragraph
        from ...indexer.text.tokenise import sentences
        from .splitter import Sentence, Splitter

        whole = Paragraph(doc.text, 0, 1)
        if doc.has_annotation("SENT_START"):
            starts = [sentence.start_char for sentence in doc.sents]
        else:
            starts = [spans[0][0] for spans in sentences(whole.text, doc.lang_)]
        words = (token for token in doc if not token.is_space)
        grouped = (list(some) for _, some in groupby(words, lambda t: bisect_right(starts, t.idx)))
        found = (
            Sentence(
                whole,
                [(token.idx, token.idx + len(token)) for token in tokens],
                [token.lemma_ for token in tokens],
                list(map(_tag, tokens)),
            )
            for tokens in grouped
        )
        return Splitter(self.tagger.matcher.lexicon).cut([found], source)


def _tag(token: Token) -> str:
    return "PROPN" if token.ent_type_ in _NAMES else token.pos_ or token.tag_


def _clear(doc: Doc) -> None:
    """Take away the senses of an earlier pass."""
    if doc.user_data:  # where spaCy keeps the values of extensions
        for token in (token for token in doc if token._.sense is not None):
            for name in EXTENSIONS:
                token._.set(name, None)


def _copy(source: Path, copy: Path) -> None:
    if copy.resolve() == source.resolve():
        return
    copy.parent.mkdir(parents=True, exist_ok=True)
    if source.is_dir():
        shutil.copytree(source, copy, dirs_exist_ok=True)
    else:
        shutil.copyfile(source, copy)


@Language.factory(
    "sensedex",
    assigns=[f"token._.{name}" for name in EXTENSIONS],
    default_config={"model": None, "min_confidence": 0.0, "grain": "fine"},
)
def make_component(
    nlp: Language, name: str, index: str, model: str | None, min_confidence: float, grain: str
) -> SenseTagger:
    return SenseTagger(index, model, min_confidence, grain)
