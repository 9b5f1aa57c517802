"""A request's parameters, which are the flags of `resolve` that name no file."""

from collections.abc import Callable, Iterable
from typing import Any

from fastcoref._reading.markup import LANGUAGES
from fastcoref._store.model_file import SHIPPED_MODELS
from fastcoref._util.arguments import checked_probability
from fastcoref.errors import UsageError

_SWITCH = {"": True, "true": True, "1": True, "yes": True, "false": False, "0": False, "no": False}


def _choice(*choices: str) -> tuple[Callable[[str], Any], str]:
    return {choice: choice for choice in choices}.__getitem__, " or ".join(choices)


_PARAMETERS: dict[str, tuple[Callable[[str], Any], str]] = {
    **dict.fromkeys(
        ("details", "rewrite", "nominals", "spare", "persons"),
        (lambda value: _SWITCH[value.lower()], "true or false"),
    ),
    **dict.fromkeys(
        ("min_confidence", "link_threshold"),
        (lambda value: checked_probability(float(value), ""), "a number from 0 to 1"),
    ),
    **dict.fromkeys(("passages", "overlap"), (int, "a whole number")),
    **dict.fromkeys(("method", "solver", "unit", "text_field", "output_prefix"), (str, "a name")),
    "model": _choice(*SHIPPED_MODELS),
    "markup": _choice(*LANGUAGES),
    "on_error": _choice("skip", "return"),
    "syntax": _choice("predicted"),
}


def parameters_of(query: Iterable[tuple[str, str]]) -> dict[str, Any]:
    given: dict[str, Any] = {}
    for spelled, value in query:
        name = spelled.replace("-", "_")
        if name not in _PARAMETERS:
            raise UsageError(f"there is no parameter {spelled!r:.80}; choose from {', '.join(_PARAMETERS)}")
        if name in given:
            raise UsageError(f"the parameter {name} is given twice")
        read, expected = _PARAMETERS[name]
        try:
            given[name] = read(value)
        except (KeyError, ValueError, UsageError):
            raise UsageError(f"the parameter {name} must be {expected}, not {value!r:.80}") from None
    return given
