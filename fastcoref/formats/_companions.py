"""Where the text of an ACE or brat file lies."""

import os

from fastcoref._util.compression import CODECS
from fastcoref.formats._files import uncompressed_name

_ENDINGS = {"ace": ((".apf.xml", ".apf", ".xml"), ".sgm"), "brat": ((".ann",), ".txt")}


def text_files(path: str, format: str | None = None) -> list[str]:
    """The names that the text may have, the usual one first. Without a format, the path's ending tells it."""
    name = os.path.join(os.path.dirname(path), uncompressed_name(path))
    for candidate, (own_endings, text_ending) in _ENDINGS.items():
        own = next((ending for ending in own_endings if name.lower().endswith(ending)), "")
        if format == candidate or (format is None and own):
            stem = name[: len(name) - len(own)]
            packings = ("", *(ending for codec in CODECS for ending in codec.endings))
            return [stem + ending + p for ending in (text_ending, text_ending.upper()) for p in packings]
    return []
