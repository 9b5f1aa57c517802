"""Training of the tagger and dependency parser."""

from fastcoref.training._front_end.syntax.student import train_student
from fastcoref.training._front_end.syntax.train import (
    EPOCHS,
    FOLD_EPOCHS,
    ParserScores,
    evaluate_parser,
    train_parser,
)

__all__ = ["EPOCHS", "FOLD_EPOCHS", "ParserScores", "evaluate_parser", "train_parser", "train_student"]
