"""What a caller knows about a document and tells the resolver."""

import re
from collections.abc import Mapping
from typing import Any, NamedTuple

from fastcoref._core.base.doc import Doc
from fastcoref._core.text.lexicon import Gender
from fastcoref._document import HINTS, Span
from fastcoref._layout import Layout
from fastcoref._reading.given import GivenMentions
from fastcoref._reading.link_hints import LinkHints, Referent
from fastcoref._reading.spans import checked_span
from fastcoref._reading.speakers import set_speakers
from fastcoref._util.arguments import is_series
from fastcoref.errors import InputError, UsageError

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
    if "speakers" in given:
        set_speakers(given.pop("speakers"), doc, layout)
    if not given:
        return NO_HINTS
    mentions = None
    if "mentions" in given:
        mentions = GivenMentions(_series(given["mentions"], "mentions", "(start, end) spans"), layout)
    genders = _genders(given.get("genders", {}))
    places = [(span, genders[name]) for name in sorted(genders, key=len) for span in _places(name, layout)]
    must, cannot = (_pairs(given.get(name, ()), name, layout) for name in ("must_link", "cannot_link"))
    links = LinkHints(must, cannot, dict(places)) if must or cannot else None
    if links is not None and mentions is not None:
        links.require_among(mentions.token_spans)
    return Hints(mentions, tuple(places), links)


def _series(value: Any, hint: str, items: str) -> list[Any]:
    if not is_series(value) and not isinstance(value, set | frozenset):
        raise InputError(f"The hint {hint} must be a list of {items}, not {type(value).__name__}.")
    return list(value)


def _checked_name(name: Any, hint: str) -> str:
    if not isinstance(name, str) or not name.strip():
        raise InputError(f"A name in the hint {hint} must be a string that is not blank, not {name!r:.80}.")
    return " ".join(name.split())


def _places(name: str, layout: Layout) -> list[Span]:
    """The tokens of each occurrence of a name. Letter case counts, and the kind of white space does not."""
    pattern = r"\s+".join(map(re.escape, name.split())) + r"(?!\w)"
    return [
        layout.tokens_at(match.span())
        for match in re.finditer(pattern, layout.text)
        if not layout.text[max(match.start() - 1, 0) : match.start()].isalnum()
    ]


def _genders(hint: Any) -> dict[str, Gender]:
    if not isinstance(hint, Mapping):
        raise InputError(
            f'The hint genders must be a dictionary such as {{"Tuuli": "female"}}, not {type(hint).__name__}.'
        )
    genders: dict[str, Gender] = {}
    for name, word in hint.items():
        if not isinstance(word, str) or word.lower() not in GENDERS:
            raise InputError(
                f"The gender of {name!r:.80} is {word!r:.80}. Choose from: {', '.join(GENDERS)}."
            )
        if genders.setdefault(_checked_name(name, "genders"), GENDERS[word.lower()]) != GENDERS[word.lower()]:
            raise InputError(f"The hints give {name!r:.80} two genders. Remove one.")
    return genders


def _pairs(hint: Any, name: str, layout: Layout) -> list[tuple[Referent, Referent]]:
    referents: dict[str | Span, Referent] = {}

    def referent(item: Any) -> Referent:
        key = _checked_name(item, name) if isinstance(item, str) else checked_span(item, layout)
        if key not in referents:
            places = _places(key, layout) if isinstance(key, str) else [layout.to_tokens(key)]
            if any(start >= end for start, end in places):
                raise InputError(f"The span {key} in {name} holds only white space. Correct or remove it.")
            referents[key] = Referent(key, tuple(places))
        return referents[key]

    pairs = []
    for pair in _series(hint, name, "pairs of spans or of names"):
        items = list(pair) if is_series(pair) else []
        if len(items) != 2 or not all(isinstance(item, str) or is_series(item) for item in items):
            raise InputError(f"Each entry of {name} must be a pair of spans or of names, not {pair!r:.80}.")
        pairs.append((referent(items[0]), referent(items[1])))
    return pairs
