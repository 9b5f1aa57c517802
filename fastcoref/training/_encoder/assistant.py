"""A trained student labels text for the others. It reads a document once for all schemes, with no rules."""

from typing import NamedTuple

import numpy as np

from fastcoref._core.base.doc import Doc
from fastcoref._core.encoder.links import LinkScorer
from fastcoref._core.encoder.spans import SpanScorer, TokenHeads
from fastcoref._core.encoder.states import Encoder, States
from fastcoref._core.mentions.candidates import SCORE_ONE
from fastcoref._core.text.lexicon import Lexicon
from fastcoref._engine.scoring import Scored
from fastcoref._util.arrays import Array, section
from fastcoref.training._encoder.corpus import DOUBTED, FURTHEST_LABEL, N_CHANCES, SURE
from fastcoref.training._encoder.export import encoder_arrays, linker_arrays
from fastcoref.training._encoder.fit import LEAST_HEAD_SCORE, SCHEMES
from fastcoref.training._encoder.labels import labels_at
from fastcoref.training._encoder.layout import ACTIVATION, VALUE
from fastcoref.training._encoder.student import Student
from fastcoref.training._quantised import restored_layer

LINK_OFFSET = 0.5  # toward linking
LEAST_LINK_SCORE = -9.0  # low enough to prune nothing that could be chosen
LARGEST_LINK_SCORE = 40.0


class Labelled(NamedTuple):
    labels: dict[str, Array]  # by scheme
    chances: Array


def best_link_labels(scored: Scored, types: Array, *, singletons: bool) -> Array:
    """Each candidate joins its best antecedent, unless having none is better. `types` are the tokens'."""
    candidates = scored.candidates.array()
    later = np.repeat(np.arange(len(candidates)), np.diff(scored.bounds))
    best = np.lexsort((-scored.link_scores, later))[scored.bounds[np.unique(later)]]
    best = best[scored.link_scores[best] > -LINK_OFFSET * SCORE_ONE]
    roots = np.arange(len(candidates))
    roots[later[best]] = scored.antecedents[best]
    for _ in range(len(roots).bit_length()):
        roots = roots[roots]
    kept = (np.bincount(roots)[roots] > 1) | (singletons & (scored.head_scores > 0))
    heads, starts, ends = (candidates[name][kept] for name in ("anchor", "start", "end"))
    return labels_at(len(types), heads, starts, ends, roots[kept], types[heads])


def chances_of(scored: Scored, labels: Array) -> Array:
    """The chance of a cluster is that of all the links into it."""
    heads = scored.candidates.array()["anchor"].astype(np.int64)
    later, earlier = np.repeat(heads, np.diff(scored.bounds)), heads[scored.antecedents]
    odds = np.exp((scored.link_scores / SCORE_ONE).clip(max=LARGEST_LINK_SCORE))
    backs = (later - earlier + labels["back"][earlier].clip(min=0)).clip(max=FURTHEST_LABEL)
    pairs, numbers = np.unique(later * (FURTHEST_LABEL + 1) + backs, return_inverse=True)
    masses = np.bincount(numbers, odds / (1 + np.bincount(later, odds))[later])
    tokens, backs = np.divmod(pairs, FURTHEST_LABEL + 1)
    order = np.lexsort((-masses, tokens))
    ranks = np.arange(len(order)) - np.searchsorted(tokens, tokens)
    order, ranks = order[ranks < N_CHANCES], ranks[ranks < N_CHANCES]
    chances = np.zeros((len(labels), 2, N_CHANCES), np.int16)
    chances[tokens[order], 0, ranks], chances[tokens[order], 1, ranks] = backs[order], SURE * masses[order]
    return chances.reshape(len(labels), 2 * N_CHANCES)


class Assistant:
    def __init__(self, student: Student, lexicon: Lexicon) -> None:
        arrays, self._lexicon = encoder_arrays(student), lexicon
        self._encoder, self._types = Encoder(arrays, lexicon), restored_layer(section(arrays, "types"), VALUE)
        self._scorers = {
            scheme: (
                SpanScorer(linker, self._encoder, round(LEAST_HEAD_SCORE * SCORE_ONE)),
                LinkScorer(linker, self._encoder, round(LEAST_LINK_SCORE * SCORE_ONE)),
            )
            for scheme in student.linkers
            for linker in [linker_arrays(student, scheme)]
        }

    def label(self, doc: Doc) -> Labelled:
        self._lexicon.look_up(doc)
        states, (matrix, bias) = States(self._encoder, doc), self._types
        activations = (states.arrays()[1].astype(np.float32) - ACTIVATION - 1) / ACTIVATION
        types = (activations @ matrix.astype(np.float32) + bias).argmax(axis=1)
        scored = {
            scheme: Scored(*links.score(TokenHeads(states, spans)))
            for scheme, (spans, links) in self._scorers.items()
        }
        labels = {
            scheme: best_link_labels(own, types, singletons=SCHEMES[scheme].singletons)
            for scheme, own in scored.items()
        }
        return Labelled(labels, chances_of(scored[DOUBTED], labels[DOUBTED]))
