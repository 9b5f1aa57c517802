"""What a stretch of a text still lacks once its replacements are made."""

from bisect import bisect_left

from fastcoref._answers.words import NOMINAL, PRONOUN
from fastcoref._core.mentions.candidates import Form
from fastcoref._mentions import Mention
from fastcoref._mentions.naming import names_in
from fastcoref._rewriting import Replacement

from .plan import Plan

LEAST_OFFERED = 0.6  # the confidence of a name that is "probably" meant

_POINTING_BACK = (Form.FORM_DEFINITE, Form.FORM_DEMONSTRATIVE)


class Gaps:
    """Spans count tokens."""

    def __init__(self, plan: Plan) -> None:
        self._plan = plan
        self._borne = names_in(plan.result.layout, plan.result.rows).borne if plan.rows else []
        self._chances = {own.mention: own.confidence for own in plan.options if own.is_name}

    def within(self, start: int, end: int, made: list[Replacement]) -> tuple[list[Mention], dict[str, float]]:
        """The mentions that point outside it, and the names of those entities, each with its confidence."""
        (layout, array, clusters, *_), rows = self._plan.result, self._plan.rows
        numbers, known, described = self._plan.rows_within(start, end), set[int](), set[int]()
        known.update(own.source._field("cluster") for own in made)
        for number in numbers:
            row = rows[number]
            if self._borne[number]:
                known.add(row.cluster)
            elif row.kind != PRONOUN and not self._takes_up(number, start):
                described.add(row.cluster)
        unresolved, names = [], dict[str, float]()
        for number in numbers:
            if (cluster := rows[number].cluster) in known:
                continue
            if cluster not in described and self._points_out(number, start, end):
                unresolved.append(Mention(layout, array, number))
            chance = self._chances.get(number, 0.0)
            if chance >= LEAST_OFFERED and (name := clusters[cluster].name):
                names[name] = max(chance, names.get(name, 0.0))
        return unresolved, dict(sorted(names.items(), key=lambda item: -item[1]))

    def _takes_up(self, number: int, start: int) -> bool:
        """Whether it is a description such as "the company", of something that came before this stretch."""
        row = self._plan.rows[number]
        first = self._plan.rows[self._plan.result.clusters[row.cluster].mentions[0]._row]
        return row.kind == NOMINAL and row.form in _POINTING_BACK and first.token_start < start

    def _points_out(self, number: int, start: int, end: int) -> bool:
        rows, labels = self._plan.rows, self._plan.result.layout.labels
        row = rows[number]
        cluster = self._plan.result.clusters[row.cluster]
        if row.form == Form.FORM_I and cluster.name is not None:  # unless its turn opens here
            turn = bisect_left(labels, (row.token_start, 0))
            return not turn or labels[turn - 1][0] < start
        if row.form <= Form.FORM_YOU and not self._plan.choices.persons:
            return False
        first, last = rows[cluster.mentions[0]._row], rows[cluster.mentions[-1]._row]
        return first.token_start < start or last.token_start >= end
