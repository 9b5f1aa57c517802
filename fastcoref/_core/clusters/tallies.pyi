from collections.abc import Callable, Iterable, Iterator
from typing import Any

def digest_of(text: str) -> str: ...
def entity_rows(
    documents: Iterable[Any], home_of: Callable[[str, Any], str], fixed: set[str]
) -> Iterator[dict[str, Any]]: ...
