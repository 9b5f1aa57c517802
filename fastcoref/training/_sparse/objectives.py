"""The losses that the head scorer g and the pair scorer f are trained on, by stochastic subgradient steps."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from fastcoref._core.mentions.candidates import SCORE_ONE
from fastcoref._engine import ilp
from fastcoref._store.settings import Decoding
from fastcoref._util.arrays import Array
from fastcoref.training._linear.kernels import descend, kernel, quantised, sigmoid, softmax
from fastcoref.training._sparse.links import (
    AS_NEW_ENTITY,
    INVALID,
    Learning,
    Links,
    Scorers,
    descend_head,
    descend_link,
    has_antecedent,
    head_score,
    is_right,
    score_links,
)

NEGLIGIBLE = 2e-3  # a smaller gradient is not worth its step
DUMMY = -1


@kernel
def ranking_steps(scorers: Scorers, links: Links, document: int, learning: Learning) -> None:
    """Softmax-margin over each mention's antecedents, and a logistic loss for g."""
    for anaphor in range(links.documents[document], links.documents[document + 1]):
        descend_head(scorers, links, anaphor, sigmoid(head_score(scorers, links, anaphor)))
        first, count = links.bounds[anaphor], links.bounds[anaphor + 1] - links.bounds[anaphor]
        if not count:
            continue
        anaphoric = has_antecedent(links, anaphor)
        guessed, true = np.zeros(count + 1), np.full(count + 1, -np.inf)
        score_links(scorers, links, anaphor, guessed)
        for place in range(count):
            if is_right(links, anaphor, first + place):
                true[place] = guessed[place]
            else:
                guessed[place] += learning.wrong_link if anaphoric else learning.false_link
        if anaphoric:
            guessed[DUMMY] = learning.false_new
        else:
            true[DUMMY] = 0
        softmax(guessed)
        softmax(true)
        gradients = guessed - true
        for place in range(count):
            if abs(gradients[place]) > NEGLIGIBLE:
                descend_link(scorers, links, anaphor, first + place, gradients[place])
        descend(scorers.mentions, links.mentions, anaphor, AS_NEW_ENTITY, gradients[DUMMY])


@kernel
def best_true_link(links: Links, anaphor: int, scores: Array) -> int:
    """The latent antecedent: the place of the right link that scores best, or DUMMY."""
    best = DUMMY
    for place in range(links.bounds[anaphor + 1] - links.bounds[anaphor]):
        if is_right(links, anaphor, links.bounds[anaphor] + place) and (
            best == DUMMY or scores[place] > scores[best]
        ):
            best = place
    return best


@kernel
def swap_links(scorers: Scorers, links: Links, anaphor: int, guessed: int, true: int) -> None:
    """Demote the link in the place `guessed` and promote the one in the place `true`."""
    for place, gradient in ((guessed, 1.0), (true, -1.0)):
        if place == DUMMY:
            descend(scorers.mentions, links.mentions, anaphor, AS_NEW_ENTITY, gradient)
        else:
            descend_link(scorers, links, anaphor, links.bounds[anaphor] + place, gradient)


@kernel
def squared_loss_step(scorers: Scorers, links: Links, mention: int) -> None:
    descend_head(scorers, links, mention, head_score(scorers, links, mention))


@kernel
def printed_link_step(scorers: Scorers, links: Links, anaphor: int, scores: Array, true: int) -> None:
    """Equation 3. With no dummy, the best link of a mention that has no antecedent is demoted without end."""
    if len(scores) and scores.argmax() != true:
        guessed = links.bounds[anaphor] + int(scores.argmax())
        if links.entities[anaphor] != INVALID or links.entities[links.antecedents[guessed]] != INVALID:
            descend_link(scorers, links, anaphor, guessed, 1.0)
        if true != DUMMY:
            descend_link(scorers, links, anaphor, links.bounds[anaphor] + true, -1.0)


@kernel
def paper_steps(scorers: Scorers, links: Links, document: int, learning: Learning) -> None:
    """Section 2.5: a hinge on the best left link, and squared losses on the head and on that link's head."""
    for anaphor in range(links.documents[document], links.documents[document + 1]):
        first, count = links.bounds[anaphor], links.bounds[anaphor + 1] - links.bounds[anaphor]
        scores = np.zeros(count + 1)
        score_links(scorers, links, anaphor, scores)
        true = best_true_link(links, anaphor, scores)
        for place in range(count):
            scores[place] -= is_right(links, anaphor, first + place)
        scores[DUMMY] -= true == DUMMY
        guessed = int(scores.argmax())
        guessed = DUMMY if guessed == count else guessed
        squared_loss_step(scorers, links, anaphor)
        if guessed != DUMMY and links.entities[anaphor] != INVALID:
            squared_loss_step(scorers, links, links.antecedents[first + guessed])
        if learning.as_printed:
            printed_link_step(scorers, links, anaphor, scores[:count], true)
        elif guessed != true:
            swap_links(scorers, links, anaphor, guessed, true)


@kernel
def costed_program(
    scorers: Scorers, links: Links, document: int, learning: Learning
) -> tuple[Array, Array, Array]:
    """The document's g and f with each error's cost added, and each mention's best true link."""
    start, end = links.documents[document], links.documents[document + 1]
    heads, true = np.empty(end - start), np.empty(end - start, np.int64)
    scores = np.empty(links.bounds[end] - links.bounds[start])
    for anaphor in range(start, end):
        first = links.bounds[anaphor]
        own = scores[first - links.bounds[start] : links.bounds[anaphor + 1] - links.bounds[start]]
        score_links(scorers, links, anaphor, own)
        true[anaphor - start] = best_true_link(links, anaphor, own)
        for place in range(len(own)):
            if true[anaphor - start] == DUMMY:
                own[place] += learning.false_link
            else:
                cost = 0.0 if is_right(links, anaphor, first + place) else learning.wrong_link
                own[place] += cost - learning.false_new
        cost = learning.false_link if links.entities[anaphor] == INVALID else -learning.false_link
        heads[anaphor - start] = head_score(scorers, links, anaphor) + cost
    return heads, scores, true


@kernel
def correct_solution(
    scorers: Scorers, links: Links, start: int, kept: Array, chosen: Array, true: Array
) -> None:
    for offset in range(len(kept)):
        anaphor = start + offset
        descend_head(scorers, links, anaphor, 1.0 * kept[offset])
        guessed = DUMMY
        for link in range(links.bounds[anaphor], links.bounds[anaphor + 1]):
            if chosen[offset] >= 0 and links.antecedents[link] == start + chosen[offset]:
                guessed = link - links.bounds[anaphor]
        if guessed != true[offset]:
            swap_links(scorers, links, anaphor, guessed, true[offset])


def structured_steps(scorers: Scorers, links: Links, document: int, learning: Learning) -> None:
    """A hinge between the best true solution and the costliest one that the ILP finds."""
    heads, scores, true = costed_program(scorers, links, document, learning)
    start, end = links.documents[document : document + 2]
    bounds = links.bounds[start : end + 1]
    solution = ilp.solve(
        np.rint(heads * SCORE_ONE).astype(np.int32),
        (bounds - bounds[0]).astype(np.int32),
        (links.antecedents[bounds[0] : bounds[-1]] - start).astype(np.int32),
        np.rint(scores * SCORE_ONE).astype(np.int32),
    )
    correct_solution(scorers, links, start, solution.kept, solution.antecedents, true)


class Objective(NamedTuple):
    steps: Callable[[Scorers, Links, int, Learning], None]
    learning: Learning
    start: Decoding  # where tuning begins
    gives_odds: bool = False  # its link scores are log odds, which the entity ranker needs


OBJECTIVES = {
    "ranking": Objective(ranking_steps, Learning(), Decoding(0.25, 1.0, 0.5, 0.25), gives_odds=True),
    "structured": Objective(
        structured_steps,
        Learning(epochs=12, rate=0.02, mention_damping=10.0, false_link=1.0, wrong_link=1.0),
        Decoding(0.25),
    ),
    "paper": Objective(
        paper_steps, Learning(epochs=12, rate=0.02, mention_damping=2.0), Decoding(0.5, -0.3, 0.25)
    ),
}


def train_scorers(links: Links, documents: Array, objective: Objective, seed: int) -> dict[str, Array]:
    """The arrays of a `FeatureScorer`: the mean of the weights after each epoch but the first."""
    learning, random = objective.learning, np.random.default_rng(seed)
    scorers = Scorers.empty(learning)
    sums = {name: np.zeros_like(table.weights) for name, table in scorers._asdict().items()}
    for epoch in range(learning.epochs):
        for document in random.permutation(documents).tolist():
            objective.steps(scorers, links, document, learning)
        if epoch or learning.epochs == 1:
            for name, table in scorers._asdict().items():
                sums[name] += table.weights
    return {name: quantised(total / max(learning.epochs - 1, 1)) for name, total in sums.items()}
