"""One change that rewriting makes. Pickles name this module."""

from typing import NamedTuple

from fastcoref._mentions import Mention


class Replacement(NamedTuple):
    """`text` takes the place of exactly the characters of `mention`."""

    mention: Mention
    source: Mention  # where the name or description comes from
    text: str
    new_start: int  # in the text that has all the replacements of the same list
    new_end: int
    confidence: float
