"""Scoring, baselines, tuning, experiments and reports."""

from .evaluation import Evaluation, evaluate

__all__ = ["Evaluation", "evaluate"]
