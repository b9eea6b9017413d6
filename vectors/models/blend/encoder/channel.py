"""The ways into the encoder, which import torch only when they are called."""

from typing import NamedTuple

import numpy as np

from .....indexer.corpus import Corpus
from .....indexer.support import Array, SensedexError, require
from ....features.pretrained.semcor import may_use
from ....view import View
from ..channels.channel import Channel
from . import presets, ready


class Weights(NamedTuple):
    """The default weights of a wordnet's maps, and of all `blend`'s channels without an encoder."""

    maps: float
    rest: float


def default_weights(name: str, view: View) -> Weights:
    """These were chosen on SemEval-2007, held-out texts of SemCor and the Basque wordnet."""
    if not view.wordnet or (name.lower() == "small" and presets.is_english(view)):
        return Weights(0.6, 0.5)
    return Weights(0.75 if presets.is_english(view) else 0.6, 0.3)


def encoder_channels(name: str, device: str | None, view: View) -> list[Channel]:
    """Make the channels that suit a view."""
    require("encoder", "torch", "transformers")
    from .by_examples import ByExamples
    from .by_wordnet import ReadyMaps, TrainedMaps, TranslatedGlosses
    from .encoder import shared_encoder
    from .engine import choose_device

    models, chosen = presets.choose_models(name, view), choose_device(device)
    contexts = shared_encoder(models.contexts, chosen)
    if not view.wordnet:
        return [ByExamples(contexts)]
    glosses = shared_encoder(presets.SENSE_GLOSSES if presets.is_preset(name) else name, chosen)
    kind = ReadyMaps if uses_ready_maps(name, view) else TrainedMaps
    maps = kind(contexts, glosses, default_weights(name, view).maps)
    if presets.is_preset(name) and not presets.is_english(view):
        return [maps, TranslatedGlosses(shared_encoder(models.glosses, chosen))]
    return [maps]


def uses_ready_maps(name: str, view: View, parted: bool = False) -> bool:
    """Tell whether this encoder brings what it learnt from SemCor to a view, or to its parts."""
    return bool(view.wordnet) and presets.is_preset(name) and may_use(view, parted)


def sense_vectors(
    corpus: Corpus, encoder: str = "base", *, language: str | None = None, device: str | None = None
) -> Array:
    """Place a corpus's targets in the space that the ready maps learnt from SemCor.

    Occurrences of one sense lie close together there. No labels and no WordNet are needed.
    `encoder` is `small` or `base`, and `language` is a code such as `en`; by default the text
    decides between the English and the multilingual model. Returns rows of length 1, in an array
    of shape (targets, 256).
    """
    require("encoder", "torch", "transformers")
    from .encoder import shared_encoder
    from .engine import choose_device
    from .mentions import mentions
    from .sense_space import SenseSpace

    if not presets.is_preset(encoder):
        raise SensedexError(f"only small and base have a sense space; {encoder!r} has none")
    english = language == "en" if language else presets.is_english_text(corpus)
    model = (presets.ENGLISH if english else presets.MULTILINGUAL)[encoder.lower()].contexts
    space = SenseSpace(ready.ready_maps(model), shared_encoder(model, choose_device(device)))
    return space.contexts(mentions(corpus, np.arange(corpus.targets), neighbours=True))
