from fastcoref._core.markup.source import Source

class Rendering:
    source: Source
    frozen: list[tuple[int, int]]
    raw_html: list[tuple[int, int]]
    def __init__(self, text: str, body_start: int, *, all_tags: bool) -> None: ...
