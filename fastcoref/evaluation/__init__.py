"""Scoring a resolver's clusters against gold ones."""

from fastcoref.evaluation._scorer import score

__all__ = ["score"]
