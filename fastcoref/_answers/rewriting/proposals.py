"""Everything in a result that could be replaced, with its new text and its confidence."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from fastcoref._answers.words import NAME, NOMINAL, PRONOUN
from fastcoref._core.answers.words import Row, Words, read_rows
from fastcoref._core.clusters.output import FULL_CONFIDENCE
from fastcoref._core.marks.aliases import core_of, plain, shortens
from fastcoref._core.mentions.candidates import Form
from fastcoref._core.text.lexicon import Gender, NounClass
from fastcoref._core.text.words import COURTESIES, OFFICES
from fastcoref._layout import Layout
from fastcoref._mentions import Cluster, Mention, loose_mention
from fastcoref._mentions.naming import Name, names_in
from fastcoref._splits import SplitAntecedent
from fastcoref._util.arrays import Array
from fastcoref._util.caching import lazy_attribute

from . import persons
from .guard import Guard
from .phrases import LONGEST_REPLACEMENT, Phrase, description_phrase, name_phrase
from .slots import fits, in_case_of, is_nominal_slot, is_object_or_owner, is_possessive, is_pronoun_slot
from .sources import Option
from .wording import Choice, Wording

_TITLES = COURTESIES | OFFICES


class Proposal(NamedTuple):
    mention: Mention
    source: Mention
    text: str
    confidence: float
    row: int | None  # that it is, or is part of
    verbs: tuple[tuple[Mention, str], ...] = ()  # that change with it
    members: tuple[Mention, ...] = ()  # of a split antecedent
    is_name: bool = True


class Proposer:
    def __init__(self, layout: Layout, rows: Array, clusters: list[Cluster], fields: list[Row]) -> None:
        self._layout, self._rows, self._clusters, self._guard = layout, rows, clusters, Guard(layout)
        self.rows, self._words, self._names = fields, Words(layout), names_in(layout, rows)
        self._phrases: dict[int, Phrase] = {}  # of each cluster's name
        self._ends: dict[int, set[int]] = {}  # of each cluster's mentions
        for row in self.rows:
            self._ends.setdefault(row.cluster, set()).add(row.token_end)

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

    def references(self, options: list[Option], least: float, preference: float) -> Iterator[Proposal]:
        """For pronouns and descriptions. A name beats a description that is not `preference` surer."""
        rows, choices = self.rows, dict[int, Choice]()
        for option in options:
            name = choices.get(option.mention)
            is_open = option.confidence > name.confidence + preference if name else option.confidence >= least
            if is_open and not self._names.borne[option.mention] and (phrase := self._phrase(option)):
                choices[option.mention] = Choice(option.mention, option.source, phrase, option.confidence)
        sure = list(choices.values())
        wording = Wording(rows, self._words, sure)
        for choice in sure:
            row, mention = rows[choice.mention], self._mention(choice.mention)
            earlier = rows[row.antecedent if row.antecedent >= 0 else choice.source]
            if row.form in (Form.FORM_HE, Form.FORM_SHE) or not self._guard.has_code_between(
                earlier.root, row.root
            ):
                text = in_case_of(mention.text, wording.of(choice))
                for proposal in self._proposal(
                    mention, self._mention(choice.source), text, choice.confidence
                ):
                    yield proposal._replace(is_name=choice.phrase.is_name)

    def _phrase(self, option: Option) -> Phrase | None:
        """The source's words, if they can stand in the mention's place."""
        row, source, words = self.rows[option.mention], self.rows[option.source], self._words
        own_ends = self._ends[row.cluster]
        if not (is_nominal_slot if row.kind == NOMINAL else is_pronoun_slot)(row, words):
            return None
        if is_object_or_owner(row, words, own_ends):
            return None
        if option.is_name:
            phrase = self._name_phrase(row.cluster)
        elif not (described := description_phrase(source, words)) or self._guard.has_code_between(
            source.token_start - 1, (phrase := described).end - 1
        ):
            return None
        elif any(
            token + 1 in own_ends for token in range(phrase.start, phrase.end - 1) if token != source.root
        ):
            return None  # "his brother" would hold what it stands for
        is_free = not self._guard.is_frozen(phrase.start, phrase.end)
        return phrase if is_free and fits(row, source, phrase, words) else None

    def _name_phrase(self, cluster: int) -> Phrase:
        if cluster not in self._phrases:
            self._phrases[cluster] = name_phrase(self._clusters[cluster], self._words)
        return self._phrases[cluster]

    @lazy_attribute
    def _holders(self) -> dict[str, set[str]]:
        """The text's names, by each of their words."""
        holders: dict[str, set[str]] = {}
        for text in {own.text for own in self._names.all}:
            for word in core_of(text):
                holders.setdefault(word, set()).add(text)
        return holders

    def short_names(self, options: list[Option], least: float) -> Iterator[Proposal]:
        for option in options:
            if option.confidence >= least and self._names.borne[option.mention]:
                yield from self._lengthened(option)

    def _lengthened(self, option: Option) -> Iterator[Proposal]:
        """ "Ann Berg" for "Berg", where no other name of the text could be meant."""
        row, name, words = self.rows[option.mention], self._names.borne[option.mention], self._words
        full, aliases, _ = self._clusters[row.cluster]._naming
        assert name is not None and full is not None
        holders = self._holders.get(core_of(name.text)[-1], ())
        if self._runs_on(name, full) or any(
            own not in aliases and shortens(name.text, own) for own in holders
        ):
            return
        if row.entity_type == NounClass.CLASS_PERSON and not self._is_personal(row.cluster):
            return
        tokens, text = (name.start, name.end), full
        if self._name_phrase(row.cluster).article and words.lower(name.start - 1) != "the":  # "WHO said"
            text = f"{'The' if words.opens_sentence(name.start) else 'the'} {full}"
        is_whole = tokens == (row.token_start, row.token_end)
        mention = (
            self._mention(option.mention) if is_whole else loose_mention(self._layout, tokens, tokens, NAME)
        )
        for proposal in self._proposal(mention, self._mention(option.source), text, option.confidence):
            yield proposal._replace(row=option.mention)

    def _is_personal(self, cluster: int) -> bool:
        """A strange name is often taken for a person's. A first name, a title or a pronoun settles it."""
        first = self._name_phrase(cluster).start
        if self._layout.notes.tokens["sex"][first] or plain(self._words.written(first)) in _TITLES:
            return True
        return cluster in self._gendered

    @lazy_attribute
    def _gendered(self) -> set[int]:
        return {row.cluster for row in self.rows if row.form in (Form.FORM_HE, Form.FORM_SHE)}

    def _runs_on(self, name: Name, full: str) -> bool:
        """Whether the words beside it may be more of a name."""
        before, after = self._words.written(name.start - 1), self._words.written(name.end)
        is_modifier = after.istitle() and not self._words.opens_sentence(name.end)
        is_part = after in ("-", "of") or not {before, after}.isdisjoint(full.split())
        return bool(name.is_cut) or is_modifier or is_part

    def plurals(self, splits: list[SplitAntecedent]) -> Iterator[Proposal]:
        """With the later pronouns of the same cluster."""
        words = self._words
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
        name = self._names.at.get(member.token_end - 1)
        return name and name.text

    def persons(self) -> Iterator[Proposal]:
        rows, words, notes = self.rows, self._words, self._layout.notes.tokens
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
                confidence = 1.0 if is_given else float(surest[mention._row])
                for proposal in self._proposal(mention, source, text, confidence):
                    yield proposal._replace(verbs=tuple(self._verb(*own) for own in verbs))

    def _verb(self, token: int, text: str) -> tuple[Mention, str]:
        verb = loose_mention(self._layout, (token, token + 1), (token, token + 1), PRONOUN)
        return verb, in_case_of(verb.text, text)
