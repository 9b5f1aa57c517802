"""The candidates and links of a corpus as flat arrays, and their scores under weights being learned."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from fastcoref._core.linear.features import FeatureRows
from fastcoref._core.mentions.antecedents import Antecedents
from fastcoref._core.mentions.heads import Heads
from fastcoref._core.mentions.mentions import Mentions
from fastcoref._core.sparse.scores import Column, FeatureScorer
from fastcoref._util.arrays import Array
from fastcoref.evaluation._examples import Example, GoldMention
from fastcoref.training._linear.kernels import Rows, Table, descend, empty_table, kernel, quantised, row_score

MENTION_BITS = 17
PAIR_BITS = 19
N_COLUMNS = int(Column.N_COLUMNS)
AS_HEAD = int(Column.AS_HEAD)
AS_NEW_ENTITY = int(Column.AS_NEW_ENTITY)
INVALID = -1


class Prepared(NamedTuple):
    """A document with its candidates."""

    example: Example
    heads: Heads
    shortlists: Antecedents
    matches: list[GoldMention | None]
    judged: Array | None = None  # in a document of a related task, the links that its annotation settles

    @classmethod
    def of(cls, example: Example, heads: Heads, n_nearest: int = 0) -> "Prepared":
        return cls(example, heads, Antecedents(Mentions(heads), n_nearest), example.match(heads))


class Links(NamedTuple):
    """Mentions and links are numbered over the whole corpus."""

    documents: Array  # document d has the mentions documents[d]:documents[d + 1]
    bounds: Array  # mention v has the links bounds[v]:bounds[v + 1]
    antecedents: Array
    entities: Array  # of each mention, or INVALID
    heads_judged: Array  # false for the mentions of a related task
    columns: Array  # in which each mention scores its antecedents
    mentions: Rows
    pairs: Rows


class Learning(NamedTuple):
    epochs: int = 5
    rate: float = 0.05
    decay: float = 0.0  # the paper's lambda
    mention_damping: float = 40.0
    pair_damping: float = 0.3
    false_link: float = 0.0  # the costs of the three kinds of error
    false_new: float = 1.0
    wrong_link: float = 0.5
    as_printed: bool = False  # the paper's loss with no dummy antecedent, and none between invalid heads


class Scorers(NamedTuple):
    mentions: Table
    pairs: Table

    @classmethod
    def empty(cls, learning: Learning) -> "Scorers":
        return cls(
            empty_table(MENTION_BITS, N_COLUMNS, learning.mention_damping, learning.rate, learning.decay),
            empty_table(PAIR_BITS, 1, learning.pair_damping, learning.rate, learning.decay),
        )


def collect_links(documents: Sequence[Prepared], groups: int) -> Links:
    blank = {name: quantised(own.weights) for name, own in Scorers.empty(Learning())._asdict().items()}
    feature_scorer, mentions, pairs = FeatureScorer(blank, groups), FeatureRows(), FeatureRows()
    starts, bounds, antecedents, columns = [0], [np.zeros(1, np.int64)], [], []
    for document in documents:
        own_bounds, own_antecedents = document.shortlists.arrays()
        wanted = np.ones(len(own_antecedents), np.bool_) if document.judged is None else document.judged
        bounds.append(np.cumsum(np.r_[0, wanted])[own_bounds[1:]] + len(pairs))
        antecedents.append(own_antecedents[wanted] + len(mentions))
        columns.append(
            feature_scorer.training_rows(document.shortlists, wanted.view(np.uint8), mentions, pairs)
        )
        starts.append(len(mentions))
    entities = [gold.entity if gold else INVALID for document in documents for gold in document.matches]
    return Links(
        np.array(starts),
        np.concatenate(bounds),
        np.concatenate(antecedents),
        np.array(entities, np.int32),
        np.repeat([document.judged is None for document in documents], np.diff(starts)),
        np.concatenate(columns),
        Rows(*mentions.arrays()),
        Rows(*pairs.arrays()),
    )


@kernel
def is_right(links: Links, anaphor: int, link: int) -> bool:
    entity = links.entities[anaphor]
    return bool(entity != INVALID and links.entities[links.antecedents[link]] == entity)


@kernel
def has_antecedent(links: Links, anaphor: int) -> bool:
    """If not, the dummy antecedent is the right one."""
    for link in range(links.bounds[anaphor], links.bounds[anaphor + 1]):
        if is_right(links, anaphor, link):
            return True
    return False


@kernel
def head_score(scorers: Scorers, links: Links, mention: int) -> float:
    return row_score(scorers.mentions.weights, links.mentions, mention, AS_HEAD)


@kernel
def descend_head(scorers: Scorers, links: Links, mention: int, guess: float) -> None:
    """A step on g, from the guess that the mention is valid toward the truth."""
    gradient = guess - (links.entities[mention] != INVALID)
    if gradient and links.heads_judged[mention]:
        descend(scorers.mentions, links.mentions, mention, AS_HEAD, gradient)


@kernel
def score_links(scorers: Scorers, links: Links, anaphor: int, scores: Array) -> None:
    """Fill `scores` with f for each of the mention's links."""
    own = scorers.mentions.weights
    new_entity = row_score(own, links.mentions, anaphor, AS_NEW_ENTITY)
    first = links.bounds[anaphor]
    for link in range(first, links.bounds[anaphor + 1]):
        scores[link - first] = (
            row_score(scorers.pairs.weights, links.pairs, link, 0)
            + row_score(own, links.mentions, links.antecedents[link], links.columns[anaphor])
            - new_entity
        )


@kernel
def descend_link(scorers: Scorers, links: Links, anaphor: int, link: int, gradient: float) -> None:
    """A step on all of f but the anaphor's own part, which its links share."""
    descend(scorers.pairs, links.pairs, link, 0, gradient)
    descend(scorers.mentions, links.mentions, links.antecedents[link], links.columns[anaphor], gradient)
