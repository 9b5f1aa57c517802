"""What a caller knows about a document and tells the resolver."""

from collections.abc import Mapping
from functools import lru_cache
from typing import Any, NamedTuple

from fastcoref._core.base.doc import Doc
from fastcoref._core.text.lexicon import Gender
from fastcoref._document import HINTS, Span
from fastcoref._layout import Layout
from fastcoref._reading.given import GivenMentions
from fastcoref._reading.link_hints import LinkHints, Referent
from fastcoref._reading.names import NameFinder, checked_name
from fastcoref._reading.spans import checked_span
from fastcoref._reading.speaker_links import with_speakers
from fastcoref._reading.speakers import set_speakers
from fastcoref._util.arguments import is_series
from fastcoref.errors import InputError, UsageError

_FOR_READING = {"speakers", "narrator", "markup", "ignore"}
GENDERS = {"female": Gender.GENDER_FEMALE, "male": Gender.GENDER_MALE, "neuter": Gender.GENDER_NEUTER}


class Hints(NamedTuple):
    """Checked, and in tokens."""

    mentions: GivenMentions | None = None
    genders: tuple[tuple[Span, Gender], ...] = ()  # where two overlap, the later stands
    links: LinkHints | None = None


NO_HINTS = Hints()


def apply_hints(hints: Mapping[str, Any], doc: Doc, layout: Layout) -> Hints:
    """Set the speakers, and return the hints for the later stages."""
    if not isinstance(hints, Mapping):
        raise InputError(f"A document's hints must be a dictionary, not {type(hints).__name__}.")
    for name in hints:
        if name not in HINTS:
            raise UsageError(f"There is no hint {name!r}. The hints are: {', '.join(HINTS)}.")
    given = {name: value for name, value in hints.items() if value is not None}
    if "narrator" in given:
        layout.narrator = checked_name(given["narrator"], "narrator")
    if "speakers" in given:
        set_speakers(given["speakers"], doc, layout)
    elif "narrator" in given:
        doc.set_cast(list(map(str, layout.speakers)), layout.narrator)
    if given.keys() <= _FOR_READING:
        return NO_HINTS
    mentions = None
    if "mentions" in given:
        mentions = GivenMentions(_series(given["mentions"], "mentions", "(start, end) spans"), layout)
    places = _gendered_places(given.get("genders", {}), layout)
    must, cannot = (_pairs(given.get(name, ()), name, layout) for name in ("must_link", "cannot_link"))
    if layout.speakers and (must or cannot):
        must, cannot = with_speakers(must, cannot, doc, layout)
    links = LinkHints(must, cannot, dict(places)) if must or cannot else None
    if links is not None and mentions is not None:
        links.require_among(mentions.token_spans)
    return Hints(mentions, tuple(places), links)


def _series(value: Any, hint: str, items: str) -> list[Any]:
    if not is_series(value) and not isinstance(value, set | frozenset):
        raise InputError(f"The hint {hint} must be a list of {items}, not {type(value).__name__}.")
    return list(value)


def _gendered_places(hint: Any, layout: Layout) -> list[tuple[Span, Gender]]:
    """Longer names come later, and so overrule the names within them."""
    if not isinstance(hint, Mapping):
        raise InputError(
            f'The hint genders must be a dictionary such as {{"Tuuli": "female"}}, not {type(hint).__name__}.'
        )
    try:
        finder, genders = _remembered_cast(tuple(hint), tuple(hint.values()))
    except TypeError:  # what cannot be hashed is no gender, and the check says so
        finder, genders = _cast(tuple(hint), tuple(hint.values()))
    found = finder.places(layout)
    return [(span, genders[name]) for name in sorted(found, key=len) for span in found[name]]


def _cast(names: tuple[Any, ...], words: tuple[Any, ...]) -> tuple[NameFinder, dict[str, Gender]]:
    genders: dict[str, Gender] = {}
    for name, word in zip(names, words, strict=True):
        if not isinstance(word, str) or word.lower() not in GENDERS:
            raise InputError(
                f"The gender of {name!r:.80} is {word!r:.80}. Choose from: {', '.join(GENDERS)}."
            )
        if genders.setdefault(checked_name(name, "genders"), GENDERS[word.lower()]) != GENDERS[word.lower()]:
            raise InputError(f"The hints give {name!r:.80} two genders. Remove one.")
    return NameFinder(genders), genders


_remembered_cast = lru_cache(maxsize=4)(_cast)  # one cast list often serves a whole corpus


def _pairs(hint: Any, name: str, layout: Layout) -> list[tuple[Referent, Referent]]:
    sides: list[str | Span] = []
    for pair in _series(hint, name, "pairs of spans or of names"):
        items = list(pair) if is_series(pair) else []
        if len(items) != 2 or not all(isinstance(item, str) or is_series(item) for item in items):
            raise InputError(f"Each entry of {name} must be a pair of spans or of names, not {pair!r:.80}.")
        sides += [
            checked_name(own, name) if isinstance(own, str) else checked_span(own, layout) for own in items
        ]
    found = NameFinder({side for side in sides if isinstance(side, str)}).places(layout)
    referents: dict[str | Span, Referent] = {}
    for side in dict.fromkeys(sides):
        places = found.get(side, []) if isinstance(side, str) else [layout.to_tokens(side)]
        if any(start >= end for start, end in places):
            raise InputError(f"The span {side} in {name} holds only white space. Correct or remove it.")
        referents[side] = Referent(side, tuple(places))
    return [(referents[one], referents[other]) for one, other in zip(sides[::2], sides[1::2], strict=True)]
