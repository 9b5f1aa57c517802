"""The named entities of many results."""

from collections.abc import Iterable, Mapping
from typing import Any

from fastcoref._answers.entities import Register
from fastcoref._resolution import Resolution
from fastcoref._util.arguments import is_series
from fastcoref.errors import UsageError
from fastcoref.formats._spool import Spool


def entities(
    results: Iterable[Resolution], aliases: Mapping[str, str] | None = None, occurrences: bool = True
) -> list[dict[str, Any]]:
    """A dictionary for each named entity of these results, also for those named only once.

    `aliases` maps names to the name of their entity, and overrules the merging.
    """
    register, found = Register(aliases, Spool()), []
    for result in [results] if isinstance(results, Resolution) or not is_series(results) else results:
        if not isinstance(result, Resolution):
            raise UsageError(f"entities takes results, not {type(result).__name__}. Resolve the texts first.")
        own = register.add(result._layout, result._rows, result.document.id)
        found += [own.occurrences()] if occurrences else []
    rows: dict[str, Any] = {
        row["id"]: row | ({"occurrences": []} if occurrences else {}) for row in register.rows()
    }
    for occurrence in register.identified(found):
        rows[occurrence.pop("id")]["occurrences"].append(occurrence)
    return list(rows.values())
