"""Which pretrained models each name of an encoder stands for."""

from typing import NamedTuple

from .....indexer.corpus import Corpus
from .....indexer.text.stopwords import language_stop_list
from ....view import View


class Models(NamedTuple):
    contexts: str
    glosses: str
    """A sentence encoder, which compares text with glosses directly."""


_MINI = "sentence-transformers/all-MiniLM-L6-v2"
_MULTILINGUAL_MINI = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"

ENGLISH = {
    "small": Models(_MINI, _MINI),
    "base": Models("FacebookAI/roberta-base", "sentence-transformers/all-mpnet-base-v2"),
}
MULTILINGUAL = {
    "small": Models(_MULTILINGUAL_MINI, _MULTILINGUAL_MINI),
    "base": Models("FacebookAI/xlm-roberta-base", _MULTILINGUAL_MINI),
}
SENSE_GLOSSES = _MINI
"""What reads WordNet's English glosses for the ready maps of every preset."""
MEAN_POOLED = {models.glosses for models in (*ENGLISH.values(), *MULTILINGUAL.values())}
BERTS = {models.contexts for models in (*ENGLISH.values(), *MULTILINGUAL.values())}
"""The models that are known to be built as BERT is, and to have a whole `tokenizer.json`."""

_ENGLISH_LINKS = {"the", "of", "and", "for", "with", "that"}
_FOREIGN_LINKS = {"de", "la", "des", "di", "der", "die", "und", "van", "en", "och", "og", "dan"}


def is_preset(name: str) -> bool:
    return name.lower() in ENGLISH


def choose_models(name: str, view: View) -> Models:
    """A preset's models for the view's language. Any other name is one model for both jobs."""
    if not is_preset(name):
        return Models(name, name)
    return (ENGLISH if is_english(view) else MULTILINGUAL)[name.lower()]


def is_english(view: View) -> bool:
    """Go by the wordnet's language, else by the index's, else by the words."""
    if view.wordnet and view.wordnet.language != "en":
        return False
    if view.analyzer.language or view.wordnet:
        return view.analyzer.language in ("en", "eng", None)
    return is_english_text(view.corpus) if view.corpus.tokens else _is_english_glossary(view)


def is_english_text(corpus: Corpus) -> bool:
    """English function words are about 40 % of English text, and under 10 % of Czech or Spanish."""
    english = frozenset(language_stop_list("en"))
    return bool(
        corpus.form.apply(lambda form: form.lower() in english, bool).sum() * 5 > corpus.tokens
    )


def _is_english_glossary(view: View) -> bool:
    """Terms have few function words, so the English ones need only outnumber signs of others."""
    words = " ".join([*view.inventory.labels, *view.inventory.glosses]).lower().split()
    foreign = sum((word in _FOREIGN_LINKS) + (not word.isascii()) / 2 for word in words)
    return sum(word in _ENGLISH_LINKS for word in words) > foreign
