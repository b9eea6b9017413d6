"""Term, sense and context vectors, and the models that compare them."""

from .batch import Batch
from .disambiguator import Disambiguator, fit
from .model import Model
from .space import Space
from .tagging import Tag, Tagger, tag
from .view import View

__all__ = ["Batch", "Disambiguator", "Model", "Space", "Tag", "Tagger", "View", "fit", "tag"]
