from fastcoref._arrays import Array
from fastcoref._core.mentions.mentions import Mentions

RELATIONS: tuple[str, ...]

def detect_mentions(found: Mentions) -> Array: ...
def relations_between(found: Mentions, earlier: int, later: int) -> set[str]: ...
