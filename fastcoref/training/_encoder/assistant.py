"""A trained student labels text for the others. It reads a document once for all schemes, with no rules."""

from collections.abc import Mapping

import numpy as np

from fastcoref._core.base.doc import Doc
from fastcoref._core.encoder.links import LinkScorer
from fastcoref._core.encoder.spans import SpanScorer, TokenHeads
from fastcoref._core.encoder.states import Encoder, States
from fastcoref._core.mentions.candidates import SCORE_ONE
from fastcoref._core.text.lexicon import Lexicon
from fastcoref._engine.scoring import Scored
from fastcoref._util.arrays import Array, section
from fastcoref.training._encoder.export import encoder_arrays, linker_arrays
from fastcoref.training._encoder.fit import LEAST_HEAD_SCORE, SCHEMES
from fastcoref.training._encoder.labels import labels_at
from fastcoref.training._encoder.layout import ACTIVATION, VALUE
from fastcoref.training._encoder.student import Student
from fastcoref.training._quantised import restored_layer

LINK_OFFSET = 0.5  # toward linking
LEAST_LINK_SCORE = -9.0  # low enough to prune nothing that could be chosen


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

    def read(self, doc: Doc) -> States:
        self._lexicon.look_up(doc)
        return States(self._encoder, doc)

    def labels(self, states: States) -> Mapping[str, Array]:
        matrix, bias = self._types
        activations = (states.arrays()[1].astype(np.float32) - ACTIVATION - 1) / ACTIVATION
        types = (activations @ matrix.astype(np.float32) + bias).argmax(axis=1)
        return {
            scheme: best_link_labels(
                Scored(*links.score(TokenHeads(states, spans))),
                types,
                singletons=SCHEMES[scheme].singletons,
            )
            for scheme, (spans, links) in self._scorers.items()
        }
