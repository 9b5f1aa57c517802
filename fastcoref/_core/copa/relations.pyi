from fastcoref._core.mentions.mentions import Mentions
from fastcoref._util.arrays import Array

RELATIONS: tuple[str, ...]

def detect_mentions(found: Mentions) -> Array: ...
def relations_between(found: Mentions, earlier: int, later: int) -> set[str]: ...
