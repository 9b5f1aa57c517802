"""What the model reads in place of what the caller wrote. It has the same length, and so the same offsets."""

import re

FILLER = "\x7f"  # the kernels pass over control characters

# The Penn Treebank's and OntoNotes' spellings.
_ESCAPES = {"/.": ".", "/?": "?", "/-": "-", "``": '"', "''": '"'} | {
    written: mark
    for name, mark in zip(
        ["LRB", "RRB", "LSB", "RSB", "LCB", "RCB", "LAB", "RAB", "AMP"], "()[]{}<>&", strict=True
    )
    for written in (f"-{name}-", f"-{name.lower()}-")
}
# ECMA-48: a control sequence, such as a colour; a string command, such as a link; a character set.
_TERMINAL_CODE = re.compile(r"\x1b(?:\[[0-?]*[ -/]*[@-~]|\][^\x07\x1b\n]*(?:\x07|\x1b\\)|[()][0-~])")


def plain_text(text: str) -> str:
    """Without a terminal's codes."""
    return _TERMINAL_CODE.sub(lambda code: FILLER * len(code[0]), text) if "\x1b" in text else text


def plain_words(words: list[str]) -> list[str]:
    """Without a terminal's codes or a treebank's escapes."""
    if _ESCAPES.keys().isdisjoint(words) and "\x1b" not in "".join(words):
        return words
    return [plain_text(_ESCAPES.get(word, word)).ljust(len(word), FILLER) for word in words]
