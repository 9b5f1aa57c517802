"""Trains the named-entity tagger, on corpora of names and on coreference corpora with entity types."""

from collections.abc import Iterable

import numpy as np

from fastcoref._core.base.symbols import tag_id
from fastcoref._core.marks.name_tagger import NameTagger, NameType
from fastcoref._core.mentions.heads import find_heads
from fastcoref._core.text.analysis import Analysis
from fastcoref._document import Document, Span
from fastcoref._reading.documents import take_given_syntax
from fastcoref._reading.front_end import FrontEnd
from fastcoref._util.arrays import Array
from fastcoref.errors import InputError
from fastcoref.evaluation._examples import Given, own_tokens
from fastcoref.training._linear.chunks import Chunks, train_chunker

TABLE_SHAPE = (1 << 15, 34)

# By the lower-case names of GUM, ACE, LitBank and the CoNLL-2003 scheme. Any other type is OTHER.
TYPES = {
    **dict.fromkeys(("per", "person"), NameType.PERSON),
    **dict.fromkeys(("org", "organization"), NameType.ORGANISATION),
    **dict.fromkeys(("loc", "gpe", "fac", "place"), NameType.PLACE),
}
NOT_NAMES = {"time"}  # the lexicon knows months and days better than OTHER would
PROPER_TAGS = [tag_id("NNP"), tag_id("NNPS")]


def analysed(document: Document, front_end: FrontEnd, *, given_syntax: bool = False) -> Analysis:
    """The document in its own tokens. With `given_syntax`, also with its own trees if it has any."""
    if document.sentences is None:
        raise InputError(f"{document._label()} has no tokens. Names are learnt from tokenised documents.")
    doc = own_tokens(document, front_end, Given.SENTENCES)
    if given_syntax and document.syntax is not None:
        take_given_syntax(doc, document)
    else:
        front_end.parser.parse(doc)
    return front_end.analyse(doc)


def names_of(document: Document, front_end: FrontEnd) -> Chunks:
    """The `(start, end, NameType)` of the names, which do not overlap.

    In a document with clusters, a name is the head of a mention that a proper noun heads. In one without,
    the spans of `entity_types` are the names themselves.
    """
    analysis = analysed(document, front_end, given_syntax=True)
    proper = np.isin(analysis.doc.token_array()["tag"], PROPER_TAGS).tolist()
    types = {span: name.lower() for span, name in document.entity_types.items()}
    spans = sorted((span for span in types if types[span] not in NOT_NAMES), key=_length)
    if document.clusters is None:
        # "German" is marked as a name of no particular type, but nothing refers back to it.
        found = [(span, types[span]) for span in spans if types[span] in TYPES or any(proper[slice(*span)])]
    else:
        heads = zip(find_heads(analysis, spans, conjunctions=False), spans, strict=True)
        found = [(head, types[span]) for head, span in heads if any(proper[slice(*head)])]
        # "Aberdeen Grammar School" outranks the "Aberdeen" inside it.
        found.sort(key=lambda name: -_length(name[0]))
    names, claimed = [], set[int]()
    for span, entity_type in found:
        if claimed.isdisjoint(range(*span)):
            claimed.update(range(*span))
            names.append((*span, int(TYPES.get(entity_type, NameType.OTHER))))
    return sorted(names)


def _length(span: Span) -> int:
    return span[1] - span[0]


def train_name_tagger(corpora: Iterable[Document], front_end: FrontEnd, seed: int) -> dict[str, Array]:
    """The arrays of a `NameTagger`. Documents without entity types are passed over."""
    examples = [
        (analysed(document, front_end), names_of(document, front_end))
        for document in corpora
        if document.entity_types
    ]
    if not examples:
        raise InputError("No document has entity types. Give a corpus of names to train the name tagger.")
    return {
        "weights": train_chunker(lambda table: NameTagger({"weights": table}), TABLE_SHAPE, examples, seed)
    }
