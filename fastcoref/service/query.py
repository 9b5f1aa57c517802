"""A request's parameters, which are the flags of `resolve` that name no file."""

from collections.abc import Callable
from functools import lru_cache
from typing import Any, NamedTuple
from urllib.parse import parse_qsl

from fastcoref._engine.ilp import SOLVERS
from fastcoref._engine.model import METHODS
from fastcoref._reading.markup import LANGUAGES
from fastcoref._store.model_file import SHIPPED_MODELS
from fastcoref._util.arguments import checked_probability
from fastcoref.errors import UsageError
from fastcoref.formats._base import UNITS

_TRUTH = {"": True, "true": True, "1": True, "yes": True, "false": False, "0": False, "no": False}


class Kind(NamedTuple):
    read: Callable[[str], Any]
    expected: str
    schema: dict[str, Any]  # for OpenAPI


def _choice(*choices: str) -> Kind:
    return Kind({own: own for own in choices}.__getitem__, " or ".join(choices), {"enum": choices})


_SWITCH = Kind(lambda value: _TRUTH[value.lower()], "true or false", {"type": "boolean"})
_COUNT = Kind(int, "a whole number", {"type": "integer", "minimum": 0})
_NAME = Kind(str, "a name", {"type": "string"})
_PROBABILITY = Kind(
    lambda value: checked_probability(float(value), ""),
    "a number from 0 to 1",
    {"type": "number", "minimum": 0, "maximum": 1},
)

Parameters = dict[str, tuple[Kind, str]]  # with what each means

LOADING: Parameters = {
    "model": (_choice(*SHIPPED_MODELS), "A shipped model, in place of the service's own."),
    "method": (_choice(*METHODS)._replace(read=str), "How mentions are grouped."),
    "solver": (_choice(*SOLVERS)._replace(read=str), "What solves the joint program."),
    "link_threshold": (_PROBABILITY, "Cut the links that are less sure."),
}
REWRITING: Parameters = {
    "min_confidence": (_PROBABILITY, "Make no less sure replacement."),
    "nominals": (_SWITCH, "Rewrite descriptions too, by names."),
    "spare": (_SWITCH, "Name each entity only once in a paragraph, in full."),
    "persons": (_SWITCH, 'Rewrite "I" and "you" too.'),
}
MARKUP: Parameters = {"markup": (_choice(*LANGUAGES), "The language that the texts are written in.")}
READING: Parameters = MARKUP | {
    "unit": (_choice(*UNITS), 'What to read of a record that has both "text" and "sentences".'),
    "text_field": (_NAME, 'The key that holds the text, if not "text".'),
    "output_prefix": (_NAME, 'Write this before "clusters", and keep a record\'s own "clusters".'),
}
WRITING: Parameters = {
    "details": (_SWITCH, 'Add "mentions" and "quotations" to each record.'),
    "rewrite": (_SWITCH, 'Add "resolved_text" to each record.'),
    "passages": (_COUNT, "Give a record for each passage of at most this many words."),
    "overlap": (_COUNT, "Words that a passage may repeat."),
    "on_error": (_choice("skip", "return"), 'Leave a bad record out, or give one with "error" in its place.'),
    "syntax": (_choice("predicted"), "Where tags and trees come from."),
}
OF_ROUTE = {
    "/resolve": WRITING | REWRITING | READING | LOADING,
    "/follow-up": REWRITING | LOADING,
    "/view": MARKUP,
}


@lru_cache(maxsize=64)  # a client sends the same query again and again
def parameters_of(route: str, query: str) -> dict[str, Any]:
    """Do not change the result, which is shared."""
    known, given = OF_ROUTE[route], {}
    for spelled, value in parse_qsl(query, keep_blank_values=True):
        name = spelled.replace("-", "_")
        if name not in known:
            raise UsageError(f"{route} has no parameter {spelled!r:.80}; choose from {', '.join(known)}")
        if name in given:
            raise UsageError(f"the parameter {name} is given twice")
        kind, _ = known[name]
        try:
            given[name] = kind.read(value)
        except (KeyError, ValueError, UsageError):
            raise UsageError(f"the parameter {name} must be {kind.expected}, not {value!r:.80}") from None
    return given
