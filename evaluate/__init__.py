"""Scoring, baselines, tuning, experiments and reports."""

from .evaluation import Evaluation, evaluate
from .scoring import Score, score
from .trials import Bench, cross_validate

__all__ = ["Bench", "Evaluation", "Score", "cross_validate", "evaluate", "score"]
