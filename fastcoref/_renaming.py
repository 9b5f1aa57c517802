"""A text with some names replaced. Pickles name this module."""

from typing import NamedTuple

from fastcoref._document import Span


class Renamed(NamedTuple):
    text: str
    leftovers: list[Span]  # in that text
