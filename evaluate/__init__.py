"""Scoring, baselines, tuning, experiments and reports."""

from typing import TYPE_CHECKING

from ..indexer.exports import on_demand

if TYPE_CHECKING:
    from .evaluation import Evaluation, evaluate
    from .scoring import Score, score
    from .trials import Bench, cross_validate
else:
    __getattr__ = on_demand(
        __name__,
        evaluation="Evaluation evaluate",
        scoring="Score score",
        trials="Bench cross_validate",
    )

__all__ = ["Bench", "Evaluation", "Score", "cross_validate", "evaluate", "score"]
