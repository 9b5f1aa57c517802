"""The hint `speakers`, in each of its forms."""

from typing import TYPE_CHECKING, Any

import numpy as np

from fastcoref._layout import NO_SPEAKER, Layout, Speaker
from fastcoref._reading.spans import checked_span
from fastcoref._util.arguments import is_integer, is_series
from fastcoref._util.arrays import Array
from fastcoref.errors import InputError

if TYPE_CHECKING:
    from fastcoref._core.base.doc import Doc

_NOBODY = ("", "-", "_")  # as CoNLL files and their conversions mark an unknown speaker
_FORMS = "Give a name for each sentence, a name for each token, or (start, end, name) turns."


def set_speakers(hint: Any, doc: "Doc", layout: Layout) -> None:
    cast = _Cast()
    layout.token_speakers = _token_speakers(hint, layout, cast)
    layout.speakers = tuple(cast.numbers)
    doc.set_speakers(layout.token_speakers)
    doc.set_cast(list(map(str, layout.speakers)), layout.narrator)


def speaker_names(hint: Any, lengths: list[int]) -> list[Speaker | None]:
    """Each token's speaker, for sentences of these numbers of tokens."""
    bounds, cast = np.cumsum([0, *lengths]), _Cast()
    tokens = np.arange(bounds[-1])
    numbers = _token_speakers(hint, Layout("", tokens, tokens + 1, bounds, counts_tokens=True), cast)
    names = [*cast.numbers, None]  # NO_SPEAKER indexes the last
    return [names[number] for number in numbers.tolist()]


class _Cast:
    """Numbers the speakers as they appear."""

    def __init__(self) -> None:
        self.numbers: dict[Speaker, int] = {}

    def number(self, name: Any) -> int:
        if name is not None and not isinstance(name, str) and not is_integer(name):
            raise InputError(f"A speaker must be a string, an integer or None, not {name!r:.80}. {_FORMS}")
        if name is None or name in _NOBODY:
            return NO_SPEAKER
        return self.numbers.setdefault(str(name) if isinstance(name, str) else int(name), len(self.numbers))

    def number_all(self, names: list[Any]) -> Array:
        if set(map(type, names)) == {str}:  # the usual case, where each name need be checked only once
            numbers = {name: self.number(name) for name in dict.fromkeys(names)}
            return np.array([numbers[name] for name in names], np.int32)
        return np.array([self.number(name) for name in names], np.int32)


def _token_speakers(hint: Any, layout: Layout, cast: _Cast) -> Array:
    if not is_series(hint):
        raise InputError(f"The speakers cannot be of type {type(hint).__name__}. {_FORMS}")
    entries, lengths = list(hint), np.diff(layout.sentence_bounds)
    if all(map(is_series, entries)):
        rows = [list(entry) for entry in entries]
        fits_sentences = list(map(len, rows)) == lengths.tolist()
        # Three numbered speakers of a three-token sentence look like a turn, unless they are all the same.
        if all(map(_is_turn, rows)) and not (fits_sentences and all(row[0] == row[1] for row in rows)):
            return _from_turns(rows, layout, cast)
        if not fits_sentences:
            raise InputError(f"The lists of speakers do not have the lengths of the sentences. {_FORMS}")
        return cast.number_all([name for row in rows for name in row])
    if len(entries) == len(lengths):
        return np.repeat(cast.number_all(entries), lengths)
    if len(entries) == len(layout.token_starts):
        return cast.number_all(entries)
    raise InputError(
        f"There are {len(entries)} speakers for {len(lengths)} sentences and "
        f"{len(layout.token_starts)} tokens. {_FORMS}"
    )


def _is_turn(row: list[Any]) -> bool:
    return len(row) == 3 and is_integer(row[0]) and is_integer(row[1])


def _from_turns(turns: list[list[Any]], layout: Layout, cast: _Cast) -> Array:
    speakers = np.full(len(layout.token_starts), NO_SPEAKER, np.int32)
    previous_end = 0
    for start, end, name in sorted(turns, key=lambda turn: turn[:2]):
        if start == end and 0 <= start <= layout.size:
            continue
        first, last = layout.to_tokens(checked_span((start, end), layout))
        if start < previous_end:
            raise InputError(f"The speaker's turn ({start}, {end}) overlaps the one before. Shorten one.")
        speakers[first:last] = cast.number(name)
        previous_end = end
    return speakers
