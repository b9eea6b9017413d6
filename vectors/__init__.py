"""Term, sense and context vectors, and the models that compare them."""

from .batch import Batch
from .disambiguator import Disambiguator, fit
from .model import Model
from .view import View

__all__ = ["Batch", "Disambiguator", "Model", "View", "fit"]
