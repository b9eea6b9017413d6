"""Term, sense and context vectors, and the models that compare them."""

from typing import TYPE_CHECKING

from ..indexer.exports import on_demand

if TYPE_CHECKING:
    from .batch import Batch
    from .disambiguator import Disambiguator, fit
    from .model import Model
    from .space import Space
    from .tagging import Tag, Tagger, tag
    from .view import View
else:
    __getattr__ = on_demand(
        __name__,
        batch="Batch",
        disambiguator="Disambiguator fit",
        model="Model",
        space="Space",
        tagging="Tag Tagger tag",
        view="View",
    )

__all__ = ["Batch", "Disambiguator", "Model", "Space", "Tag", "Tagger", "View", "fit", "tag"]
