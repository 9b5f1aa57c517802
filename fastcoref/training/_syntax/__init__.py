"""Training of the tagger and dependency parser."""

from .student import train_student
from .train import EPOCHS, FOLD_EPOCHS, ParserScores, evaluate_parser, train_parser

__all__ = ["EPOCHS", "FOLD_EPOCHS", "ParserScores", "evaluate_parser", "train_parser", "train_student"]
