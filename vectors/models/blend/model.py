"""The default model: a softmax over the weighted scores of several channels."""

from dataclasses import dataclass
from functools import cache

from ....indexer.support import Array
from ...batch import Batch
from ...features.contexts import Contexts
from ...features.pretrained.semcor import may_use
from ...model import Model
from ...view import View
from .channels.channel import Channel, Examples, make_folds
from .channels.classes import Classes
from .channels.discourse import Discourse, TermDiscourse
from .channels.gloss import Gloss, Overlap
from .channels.latent import Latent
from .channels.pretrained import Pretrained
from .channels.prior import Prior, WordNetPrior
from .channels.senses import Collocations, Topic
from .stage import Stage


@dataclass(kw_only=True, eq=False)
class Blend(Model):
    """Adds up several kinds of evidence, with weights that are fitted on held-out texts.

    Its scores are logarithms of odds, and its probabilities are calibrated.
    """

    encoder: str | None = None
    """A preset (`small`, `base`) or a pretrained model whose vectors are further evidence."""
    device: str | None = None
    """Where the encoder runs, such as `cpu` or `cuda`."""

    def fit(self, view: View) -> None:
        super().fit(view)
        # Nothing of this is made if all the stages are in the cache.
        training = cache(lambda: (Examples(view, view.corpus), make_folds(view)))
        first, *later = self.stages(view)
        self._last = Stage(view, training, first)
        for channels in later:
            self._last = Stage(view, training, channels, self._last)
        if self.encoder and (view.wordnet or view.inventory.counts.any()):
            from .encoder.channel import default_weights, encoder_channels

            channels = encoder_channels(self.encoder, self.device, view)
            weight = default_weights(self.encoder, view).rest
            self._last = Stage(view, training, channels, self._last, weight)
        if view.has_glossary or (self.encoder and not view.wordnet and any(view.inventory.glosses)):
            self._last = Stage(view, training, [self._glossary(view)], self._last)
        if view.has_glossary:
            self._last = Stage(view, training, [TermDiscourse()], self._last)
        if self.uses_network(view):
            network = Pretrained(view)
            self._last = Stage(view, training, [network], self._last, network.rest_weight)

    def _glossary(self, view: View) -> Channel:
        from .channels.glossary import Glossary
        from .encoder.sentences import Sentences

        return Glossary(Sentences(self.encoder, self.device, view) if self.encoder else None)

    def stages(self, view: View) -> list[list[Channel]]:
        """List the channels that judge each target by itself, and then one that builds on them."""
        first: list[Channel] = [Prior(), Collocations(), Topic(), Latent()]
        if view.wordnet:  # beside the glosses, `Topic` has nothing to add
            first = [WordNetPrior(), Collocations(), Latent(), Gloss(), Overlap(), Classes()]
        return [first, [Discourse()]] if view.has_texts and not view.has_glossary else [first]

    def uses_network(self, view: View, parted: bool = False) -> bool:
        """Tell whether the package's network is the last stage. An encoder takes its place."""
        english = view.wordnet is not None and view.wordnet.language == "en"
        return english and not self.encoder and may_use(view, parted)

    def brings(self, view: View, parted: bool = False) -> dict[str, str]:
        if not self.encoder:
            return {"network": "semcor"} if self.uses_network(view, parted) else {}
        from .encoder.channel import uses_ready_maps

        return {"maps": "semcor"} if uses_ready_maps(self.encoder, view, parted) else {}

    def shares(self, batch: Batch) -> dict[str, Array]:
        """Return what each channel adds to each candidate's score."""
        return self._last.shares(Contexts(self.view, batch))

    def score(self, batch: Batch) -> Array:
        contexts = Contexts(self.view, batch)
        self._last.shares(contexts)
        return contexts.earlier_scores

    def probabilities(self, batch: Batch, scores: Array) -> Array:
        return batch.softmax(scores)
