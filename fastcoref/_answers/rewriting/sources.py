"""Chooses the mention that each pronoun stands for, with a learned probability of being right."""

import heapq
import math
from bisect import bisect_left
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

import numpy as np

from fastcoref._core.clusters.output import ENTITY_TYPES, FULL_CONFIDENCE
from fastcoref._core.mentions.candidates import Form, Number, Role
from fastcoref._core.text.lexicon import Gender
from fastcoref._engine.rereading import Opinion
from fastcoref._mentions import Cluster
from fastcoref._util.arrays import Array

from .phrases import Phrase, phrases_of
from .slots import fits
from .words import PRONOUN, Row, Words

NAME_PREFERENCE = 0.1  # a name is chosen over a description unless it is so much less sure
RIVAL_REACH = 40  # mentions
NOUN_REACH, LONG_TEXT = 40, 200  # tokens
SMALLEST_CONFIDENCE = 0.01

_PERSON = ENTITY_TYPES.index("person")
_PERSONAL = (Form.FORM_HE, Form.FORM_SHE)


class Chain(NamedTuple):
    """The links from a mention to a source. A link's cost is minus the logarithm of its confidence."""

    cost: float
    n_links: int
    source: int
    worst_cost: float = 0.0


class Features(NamedTuple):
    """Their order is part of the model format."""

    bias: float
    cost: float
    root_of_cost: float
    worst_cost: float
    n_links: float
    sentence_distance: float
    same_sentence: float
    source_follows: float
    rivals: float
    name: float
    personal: float
    personal_name: float
    personal_cost: float
    personal_thing: float
    it: float
    it_person: float
    possessive: float
    gender_agrees: float
    gender_surely_agrees: float
    gender_clashes: float
    number_clashes: float
    source_is_subject: float
    source_is_modifier: float
    source_is_coordination: float
    source_is_bare: float
    source_has_antecedent: float
    nominal: float


class Panel(NamedTuple):
    """What other models say of an encoder's links. A head is known by its end, as the encoder gave it."""

    opinions: list[Opinion]
    sparse_clusters: Array  # of each token that heads a mention
    clusters: dict[int, int]  # our own, by head
    heads: list[int]  # of each row
    sizes: list[int]  # of each cluster
    nouns: dict[int, list[int]]  # by a pronoun's form, the last tokens of all that it could stand for

    def features(self, rows: Sequence[Row], slot: int, source: int, words: Words) -> list[float]:
        """Their order is part of the model format."""
        row, token, origin = rows[slot], self.heads[slot] - 1, self.heads[source] - 1
        theirs = self.sparse_clusters[row.root]
        is_disputed = row.kind == PRONOUN and (
            theirs < 0 or theirs != self.sparse_clusters[rows[source].root]
        )
        nouns = self.nouns.get(row.form, [])
        near = nouns[bisect_left(nouns, min(token, origin) - NOUN_REACH) : bisect_left(nouns, token)]
        n_others = sum(self.clusters.get(noun + 1) != row.cluster for noun in near[-RIVAL_REACH:])
        features = [
            math.log(self.sizes[row.cluster]),
            float(is_disputed),
            math.log1p(n_others),
            float(row.form in self.nouns and not n_others),
            math.log(min(len(words.tags), LONG_TEXT) / LONG_TEXT),
        ]
        for opinion in self.opinions:
            reached = opinion.links.get(origin, {}) if origin > token else opinion.origins.get(token, {})
            own = {
                head: chance for head, chance in reached.items() if self.clusters.get(head + 1) == row.cluster
            }
            alike = (own[head] for head in own if origin > token or words.lower(head) == words.lower(origin))
            features += [_log_odds(sum(own.values())), _log_odds(sum(alike))]
        return features


def _log_odds(chance: float) -> float:
    return math.log((chance + SMALLEST_CONFIDENCE) / (max(1 - chance, 0) + SMALLEST_CONFIDENCE))


class Option(NamedTuple):
    mention: int  # numbers of rows
    source: int
    phrase: Phrase
    features: Features
    opinions: list[float]


def list_options(
    rows: Sequence[Row], slots: Iterable[int], words: Words, entities: Sequence[Cluster], panel: Panel | None
) -> Iterator[Option]:
    """For each slot, the name and the description that its chain reaches most surely. Slots are in order."""
    by_position = sorted((row.root, number) for number, row in enumerate(rows) if row.kind != PRONOUN)
    clusters = [row.cluster for row in rows]
    for cluster, own_slots in groupby(slots, clusters.__getitem__):
        members = range(bisect_left(clusters, cluster), bisect_left(clusters, cluster + 1))
        phrases = phrases_of(entities[cluster], rows, words)
        links = _links(rows, members)
        chains = [
            _surest_chains(links, [number for number, phrase in phrases.items() if phrase.is_name == named])
            for named in (True, False)
        ]
        for slot in own_slots:
            for chain in (own[slot] for own in chains if slot in own):
                row, source, phrase = rows[slot], rows[chain.source], phrases[chain.source]
                if chain.n_links and fits(row, source, phrase, words):
                    rivals = _count_rivals(rows, by_position, row, source)
                    opinions = [] if panel is None else panel.features(rows, slot, chain.source, words)
                    yield Option(
                        slot, chain.source, phrase, _features(row, source, phrase, chain, rivals), opinions
                    )


def _links(rows: Sequence[Row], members: range) -> dict[int, list[tuple[int, float]]]:
    """Both ways. Where a cluster came without links, each mention is surely linked to the one before it."""
    links: dict[int, list[tuple[int, float]]] = {number: [] for number in members}
    unlinked = all(rows[number].antecedent < 0 for number in members)
    for number in members:
        other, confidence = (number - 1 if unlinked else rows[number].antecedent), rows[number].confidence
        if other in links:
            cost = (
                0.0 if confidence < 0 else -math.log(max(confidence / FULL_CONFIDENCE, SMALLEST_CONFIDENCE))
            )
            links[number].append((other, cost))
            links[other].append((number, cost))
    return links


def _surest_chains(links: dict[int, list[tuple[int, float]]], sources: list[int]) -> dict[int, Chain]:
    """Dijkstra's search from all the sources at once."""
    chains: dict[int, Chain] = {}
    waiting = [(Chain(0.0, 0, source), source) for source in sources]
    while waiting:
        chain, mention = heapq.heappop(waiting)
        if mention not in chains:
            chains[mention] = chain
            for other, cost in links[mention]:
                if other not in chains:
                    longer = Chain(
                        chain.cost + cost, chain.n_links + 1, chain.source, max(chain.worst_cost, cost)
                    )
                    heapq.heappush(waiting, (longer, other))
    return chains


def _count_rivals(rows: Sequence[Row], by_position: list[tuple[int, int]], row: Row, source: Row) -> int:
    """Other entities that are named between the two, and that the pronoun could stand for."""
    first, last = (bisect_left(by_position, (root, 0)) for root in sorted((source.root, row.root)))
    between = (rows[number] for _, number in by_position[max(first, last - RIVAL_REACH) : last])
    return len(
        {
            other.cluster
            for other in between
            if other.cluster != row.cluster
            and other.number == row.number
            and other.gender in (row.gender, Gender.GENDER_UNKNOWN)
        }
    )


def _features(row: Row, source: Row, phrase: Phrase, chain: Chain, n_rivals: int) -> Features:
    personal, it = row.form in _PERSONAL, row.form == Form.FORM_IT
    gender_known = Gender.GENDER_UNKNOWN not in (row.gender, source.gender)
    gender_agrees = gender_known and row.gender == source.gender
    return Features(
        bias=1.0,
        cost=min(chain.cost, 6.0),
        root_of_cost=math.sqrt(min(chain.cost, 6.0)),
        worst_cost=chain.worst_cost,
        n_links=math.log(chain.n_links),
        sentence_distance=math.log1p(abs(row.sentence - source.sentence)),
        same_sentence=row.sentence == source.sentence,
        source_follows=source.root > row.root,
        rivals=min(n_rivals, 3),
        name=phrase.is_name,
        personal=personal,
        personal_name=personal and phrase.is_name,
        personal_cost=personal * min(chain.cost, 6.0),
        personal_thing=personal and source.gender == Gender.GENDER_NEUTER,
        it=it,
        it_person=it and source.entity_type == _PERSON,
        possessive=row.role == Role.ROLE_POSSESSOR,
        gender_agrees=personal and gender_agrees,
        gender_surely_agrees=gender_agrees and source.sure_of_gender,
        gender_clashes=gender_known and not gender_agrees,
        number_clashes=Number.NUMBER_UNKNOWN not in (row.number, source.number)
        and row.number != source.number,
        source_is_subject=source.role == Role.ROLE_SUBJECT,
        source_is_modifier=source.role == Role.ROLE_MODIFIER,
        source_is_coordination=source.form == Form.FORM_COORDINATION,
        source_is_bare=source.form in (Form.FORM_BARE_SINGULAR, Form.FORM_BARE_PLURAL),
        source_has_antecedent=source.antecedent >= 0,
        nominal=row.kind != PRONOUN,
    )


def choose(options: Sequence[Option], weights: Array) -> dict[int, tuple[Option, float]]:
    """Each slot's option, and its confidence. A chain of links that the caller gave is certain.

    A slot's name is listed before its description.
    """
    features = np.array([(*option.features, *option.opinions) for option in options], np.float64)
    features = features.reshape(-1, len(weights))
    confidences = (0.5 + 0.5 * np.tanh((features * weights).sum(axis=1) / 2)).round(4).tolist()
    chosen: dict[int, tuple[Option, float]] = {}
    for option, confidence in zip(options, confidences, strict=True):
        own = confidence if option.features.cost else 1.0
        if option.mention not in chosen or own > chosen[option.mention][1] + NAME_PREFERENCE:
            chosen[option.mention] = option, own
    return chosen
