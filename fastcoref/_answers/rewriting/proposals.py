"""Everything in a result that could be replaced, with its new text and its confidence."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from fastcoref._core.clusters.output import FULL_CONFIDENCE
from fastcoref._core.mentions.candidates import Form
from fastcoref._core.text.lexicon import Gender
from fastcoref._engine.rereading import notes_for
from fastcoref._layout import Layout
from fastcoref._mentions import Cluster, Mention, loose_mention
from fastcoref._names.finding import Name, names_in
from fastcoref._names.naming import name_of, places_of
from fastcoref._names.words import core_of, shortens
from fastcoref._splits import SplitAntecedent
from fastcoref._util.arrays import Array

from . import persons
from .evidence import Survey
from .guard import Guard
from .phrases import LONGEST_REPLACEMENT
from .slots import in_case_of, is_possessive, is_pronoun_slot
from .sources import choose
from .wording import Wording
from .words import NAME, PRONOUN, Words, read_rows

# The share of such names in GUM train that are their cluster's, by `benchmarks/names.py --split train`.
OF_A_SHORT_NAME = 0.92


class Proposal(NamedTuple):
    mention: Mention
    source: Mention
    text: str
    confidence: float
    row: int | None  # that it is, or is part of
    verbs: tuple[tuple[Mention, str], ...] = ()  # that change with it
    members: tuple[Mention, ...] = ()  # of a split antecedent


def _needs_more(short: str, full: str, *, is_person: bool) -> bool:
    """One word of a person's name, an acronym, or a first word. "Oslo" is not "Radio Oslo"."""
    own = [word for word in core_of(short) if len(word) > 1]
    if len(own) != 1 or not shortens(short, full) or shortens(full, short):
        return False
    return is_person or own[0] == core_of(full)[0] or own[0] not in core_of(full)


class Proposer:
    def __init__(self, layout: Layout, rows: Array, clusters: list[Cluster]) -> None:
        self._layout, self._rows, self._clusters, self._guard = layout, rows, clusters, Guard(layout)

    def _mention(self, row: int) -> Mention:
        return Mention(self._layout, self._rows, row)

    def _proposal(
        self, mention: Mention, source: Mention, text: str, confidence: float
    ) -> Iterator[Proposal]:
        start, end = mention.token_start, mention.token_end
        original = self._layout.spelled(start, end)
        is_new = len(text) <= LONGEST_REPLACEMENT and text.lower() != original.lower()
        if is_new and self._guard.may_replace(start, end):
            row = mention._row if mention._rows is self._rows else None
            yield Proposal(mention, source, self._guard.escaped(text, start), confidence, row)

    def third_persons(self, survey: Survey, weights: Array, least: float) -> Iterator[Proposal]:
        """Pronouns, and descriptions where the survey has them."""
        rows, guard = survey.rows, self._guard
        sure = [
            (option, confidence)
            for option, confidence in choose(survey.options, weights).values()
            if confidence >= least and not guard.is_frozen(option.phrase.start, option.phrase.end)
        ]
        wording = Wording(rows, survey.words, [option for option, _ in sure])
        for option, confidence in sure:
            row, mention = rows[option.mention], self._mention(option.mention)
            earlier = rows[row.antecedent if row.antecedent >= 0 else option.source]
            if row.form in (Form.FORM_HE, Form.FORM_SHE) or not guard.has_code_between(
                earlier.root, row.root
            ):
                text = in_case_of(mention.text, wording.of(option))
                yield from self._proposal(mention, self._mention(option.source), text, confidence)

    def short_names(self) -> Iterator[Proposal]:
        """ "Berg" for "Ann Berg", where no other name of the text could be meant."""
        holders: dict[str, set[str]] = {}
        for own in names_in(self._layout).all:
            for word in core_of(own.text):
                holders.setdefault(word, set()).add(own.text)
        for cluster in self._clusters:
            full, borne = cluster.name or "", list(zip(cluster.mentions, cluster._naming.borne, strict=True))
            source = next((mention for mention, name in borne if name and name.text == full), None)
            short = {
                name
                for name in cluster.aliases
                if _needs_more(name, full, is_person=cluster.entity_type == "person")
                if all(
                    own in cluster.aliases or not shortens(name, own)
                    for own in holders.get(core_of(name)[-1], ())
                )
            }
            for mention, name in borne:
                if source and name and name.text in short and not self._runs_on(name, full):
                    tokens = name.start, name.end
                    is_whole = tokens == (mention.token_start, mention.token_end)
                    own_mention = mention if is_whole else loose_mention(self._layout, tokens, tokens, NAME)
                    text = self._article(source, cluster, name.start) + full
                    if name.start == self._layout.sentence_bounds[mention.sentence] and text != full:
                        text = text[0].upper() + text[1:]
                    for proposal in self._proposal(own_mention, source, text, OF_A_SHORT_NAME):
                        yield proposal._replace(row=mention._row)

    def _runs_on(self, name: Name, full: str) -> bool:
        """Whether the words beside it may be more of a name."""
        before, after = (
            "".join(self._layout.words(max(token, 0), token + 1)) for token in (name.start - 1, name.end)
        )
        is_modifier = after.istitle() and self._layout.sentence_of(name.end) == self._layout.sentence_of(
            name.start
        )
        return (
            name.is_cut or is_modifier or after in ("-", "of") or not {before, after}.isdisjoint(full.split())
        )

    def _article(self, source: Mention, cluster: Cluster, start: int) -> str:
        """ "WHO said" becomes "The World Health Organization said"."""
        name = cluster._naming.borne[source._row - cluster.mentions[0]._row]
        assert name is not None
        before_source, before = (
            "".join(self._layout.words(max(token - 1, 0), token)).lower() for token in (name.start, start)
        )
        return (
            "the " if before_source == "the" and name.start > source.token_start and before != "the" else ""
        )

    def plurals(self, splits: list[SplitAntecedent], words: Words) -> Iterator[Proposal]:
        """With the later pronouns of the same cluster."""
        for mention, members, confidence in splits:
            names = list(map(self._name_of, members))
            if mention.kind != "pronoun" or None in names:
                continue
            text, row = (
                " and ".join(filter(None, names)),
                mention._row if mention._rows is self._rows else None,
            )
            chain = [(mention, confidence)]
            while row is not None and row + 1 < len(self._rows) and self._rows["antecedent"][row + 1] == row:
                later = self._mention(row := row + 1)
                chain.append((later, round(chain[-1][1] * (later.confidence or 0.0), 4)))
            for own, sureness in chain:
                [fields] = read_rows(own._rows[own._row : own._row + 1])
                if own.text.lower().startswith("the") and is_pronoun_slot(fields, words):
                    ending = words.possessive_ending(is_plural=False) if is_possessive(fields, words) else ""
                    for proposal in self._proposal(
                        own, members[0], in_case_of(own.text, text + ending), sureness
                    ):
                        yield proposal._replace(members=members)

    def _name_of(self, member: Mention) -> str | None:
        if member._rows is self._rows:
            return self._clusters[member._field("cluster")].name
        name = name_of(places_of(member._rows)[0], self._layout, names_in(self._layout))
        return name and name.text

    def persons(self, words: Words) -> Iterator[Proposal]:
        rows, notes = read_rows(self._rows), notes_for(self._layout).tokens
        is_quoted = notes["is_quoted"]
        sexes = {self._layout.speaker_of(own): int(notes["sex"][own]) for own, _ in self._layout.labels}
        surest = np.zeros(len(rows) + 1)  # of each row's links. No antecedent indexes the last.
        for ends in (np.arange(len(rows)), self._rows["antecedent"]):
            np.maximum.at(surest, ends, self._rows["confidence"] / FULL_CONFIDENCE)
        for cluster in self._clusters:
            slots = [own for own in cluster.mentions if persons.is_person_slot(rows[own._row], words)]
            if not slots or cluster.name is None:
                continue
            sure = (rows[own._row] for own in cluster.mentions if rows[own._row].sure_of_gender)
            gender = next((own.gender for own in sure), sexes.get(cluster.name, Gender.GENDER_UNKNOWN))
            bearers = {name.start for name in cluster._naming.borne if name}
            calls = {self._layout.sentence_of(own) for own in bearers}  # in "Bob, you pay", a rule settles it
            source = next((own for own in cluster.mentions if own.kind == "name"), cluster.mentions[0])
            for mention in slots:
                token = mention.token_start
                is_named = self._layout.narrator or self._layout.speaker_of(token) is not None
                is_given = rows[mention._row].form == Form.FORM_I and is_named and not is_quoted[token]
                if (
                    not bearers.isdisjoint(range(token + 1, token + 4))
                    and rows[mention._row].form == Form.FORM_I
                ):
                    continue  # "I am Ann"
                verbs = list(persons.mended_verbs(token, words))
                if not all(self._guard.may_replace(verb, verb + 1) for verb, _ in verbs):
                    continue
                text = persons.form_of(cluster.name, token, gender, words)
                is_called = rows[mention._row].form == Form.FORM_YOU and mention.sentence in calls
                confidence = 1.0 if is_given or is_called else float(surest[mention._row])
                for proposal in self._proposal(mention, source, text, confidence):
                    yield proposal._replace(verbs=tuple(self._verb(*own) for own in verbs))

    def _verb(self, token: int, text: str) -> tuple[Mention, str]:
        verb = loose_mention(self._layout, (token, token + 1), (token, token + 1), PRONOUN)
        return verb, in_case_of(verb.text, text)
