from enum import IntEnum

class Tag(IntEnum):
    _value_: int

class Label(IntEnum):
    _value_: int

TAG_COUNT: int
LABEL_COUNT: int

def tag_id(name: str) -> int: ...
def label_id(name: str) -> int: ...
