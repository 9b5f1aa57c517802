from typing import Any

from fastcoref._core.analysis import Analysis
from fastcoref._core.heads import Heads

class Mentions:
    text: Analysis
    def __init__(self, heads: Heads) -> None: ...
    def __len__(self) -> int: ...
    def records(self) -> list[dict[str, Any]]: ...
