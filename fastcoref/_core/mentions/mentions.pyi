from fastcoref._core.mentions.candidates import Candidates, Described
from fastcoref._core.mentions.heads import Heads
from fastcoref._core.text.analysis import Analysis
from fastcoref._util.arrays import Array

class Mentions(Candidates):
    analysis: Analysis
    def __init__(self, heads: Heads) -> None: ...
    def described(self, starts: Array, ends: Array, margins: Array) -> Described: ...
