"""Showing users' text so that a terminal cannot take it for commands."""

import re
import sys
from contextlib import suppress

# Control characters other than tabs and line ends, marks that reorder text, and lone surrogates.
_UNSAFE = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]|\r(?!\n)")


def neutralise(text: str) -> str:
    """Spell out what a terminal would obey, and what its encoding lacks."""
    encoding = sys.stdout.encoding or "utf-8"
    spelled = _UNSAFE.sub(lambda found: f"\\u{ord(found[0]):04x}", text)
    return spelled.encode(encoding, "backslashreplace").decode(encoding)


def tell(message: str) -> None:
    """Print an error or a note. One that cannot be printed is dropped, since the results matter more."""
    if sys.stderr is not None:
        with suppress(OSError):
            print(neutralise(f"fastcoref: {message}"), file=sys.stderr)
