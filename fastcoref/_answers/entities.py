"""A corpus's named entities, merged across its documents."""

from collections.abc import Iterable, Iterator, Mapping
from typing import Any, Protocol

from fastcoref._answers.namesakes import Key, Local, Namesakes
from fastcoref._core.clusters.named import Named
from fastcoref._core.clusters.tallies import digest_of, entity_rows
from fastcoref._core.marks.aliases import core_of
from fastcoref._layout import Layout
from fastcoref._mentions import Mention
from fastcoref._mentions.naming import noted, unusual_names
from fastcoref._quotations import Quotation
from fastcoref._util.arrays import Array
from fastcoref.errors import InputError, UsageError

# A row, with its document's digest and its entity's key if it has one.
Ticketed = tuple[tuple[str, Key] | None, dict[str, Any]]


class Waiting(Protocol):
    def add(self, item: object) -> None: ...
    def drain(self) -> Iterator[Any]: ...


def _table_of(aliases: Any) -> dict[str, str]:
    if not isinstance(aliases, Mapping):
        raise UsageError(
            f'aliases must be a dictionary such as {{"UN": "United Nations"}}, not {type(aliases).__name__}.'
        )
    table: dict[str, str] = {}
    for alias, name in aliases.items():
        if not all(isinstance(own, str) and core_of(own) for own in (alias, name)):
            raise InputError(f"An alias and its name must both be words, not {alias!r:.80} and {name!r:.80}.")
        if table.setdefault(" ".join(alias.casefold().split()), name) != name:
            raise InputError(f"The aliases give {alias!r:.80} two names. Remove one.")
    return {" ".join(name.casefold().split()): name for name in table.values()} | table


class Found:
    """One document's part. An id is sure only once all are known, so each row comes with a ticket."""

    def __init__(self, layout: Layout, rows: Array, document: object, table: dict[str, str], digest: str):
        self._named = Named(layout.as_read, noted(layout, rows), rows, unusual_names(layout, rows), table)
        self._layout, self._document, self._digest = layout, document, digest
        self.locals: list[Local] = self._named.entities()

    def _ticketed(self, number: int, row: dict[str, Any]) -> Ticketed:
        ticket = None if number < 0 else (self._digest, self.locals[number][0])
        return ticket, {"document": self._document, **row}

    def occurrences(self) -> list[Ticketed]:
        starts, ends = self._layout.token_starts, self._layout.token_ends
        return [
            self._ticketed(
                number, {"cluster": cluster, "start": starts.item(start), "end": ends.item(end - 1)}
            )
            for start, end, number, cluster in self._named.occurrences()
        ]

    def mentions(self, records: list[dict[str, Any]]) -> list[Ticketed]:
        return list(map(self._ticketed, self._named.mentions(), records))

    def quotations(self, quotations: list[Quotation]) -> list[Ticketed]:
        """A speaker in no cluster is known by the name that heads the mention."""
        of_row, uses = self._named.mentions(), self._named.occurrences()
        of_token = {token: number for start, end, number, _ in uses for token in range(start, end)}

        def speaker(mention: Mention) -> int:
            is_loose = mention._field("cluster") < 0
            return (
                of_token.get(mention._field("head_token_end") - 1, -1) if is_loose else of_row[mention._row]
            )

        return [
            self._ticketed(speaker(own.mention) if own.mention else -1, own._record()) for own in quotations
        ]


class Register:
    """Call `add` for each result, and then read `rows`. The documents' parts wait on disk till then."""

    def __init__(self, aliases: Mapping[str, str] | None, waiting: Waiting) -> None:
        self._table = {} if aliases is None else _table_of(aliases)
        self._namesakes, self._waiting, self._n_results = Namesakes(), waiting, 0

    def add(self, layout: Layout, rows: Array, own_id: object) -> Found:
        digest = digest_of(f"{own_id!r} {layout.text}")
        found = Found(layout, rows, self._n_results if own_id is None else own_id, self._table, digest)
        self._n_results += 1
        self._namesakes.see(found.locals)
        self._waiting.add((digest, found.locals))
        return found

    def identified(self, documents: Iterable[list[Ticketed]]) -> Iterator[dict[str, Any]]:
        for rows in documents:
            ids = {
                ticket: ticket and digest_of(self._namesakes.known_by(*ticket))
                for ticket in {own for own, _ in rows}
            }
            yield from ({"id": ids[ticket], **row} for ticket, row in rows)

    def rows(self) -> Iterator[dict[str, Any]]:
        return entity_rows(self._waiting.drain(), self._namesakes.known_by, set(self._table.values()))
