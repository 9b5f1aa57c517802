"""Rows for spaCy's component and the F-COREF adapter."""

from functools import cache, partial
from itertools import pairwise

import spacy

from benchmarks.growth.rows import FOUND, on, resolved
from benchmarks.growth.shapes import (
    many_entities,
    one_entity,
    prose,
    share_linked,
    short_documents,
)
from fastcoref.integrations.fcoref import FCoref
from fastcoref.integrations.spacy import join_docs


@cache
def pipeline():
    nlp = spacy.blank("en")
    nlp.add_pipe("fastcoref")
    return nlp


def groups_of(doc):
    return [[(span.start_char, span.end_char) for span in group] for group in doc.spans.values()]


@on([prose, one_entity, many_entities], "spaCy's component", "resolved_text")
def _(shape, n):
    result = resolved(shape, n)
    doc = pipeline().make_doc(result.text)
    return (
        lambda: pipeline()(doc)._.resolved_text,
        lambda text: (text, groups_of(doc)) == (result.rewrite(), result.spans()),
    )


@on([short_documents], "join_docs", size=100)
def _(shape, n):
    docs = [pipeline()(document.text) for document in shape(n)]
    return partial(join_docs, docs), lambda doc: len(doc.spans) == sum(len(own.spans) for own in docs) > 0


@cache
def adapter():
    return FCoref()


@on([prose, one_entity], "predict: words")
def _(shape, n):
    result = resolved(shape, n)
    return (
        partial(adapter().predict, result.tokens, is_split_into_words=True),
        lambda own: share_linked(result.token_spans(), own.get_clusters(False)) >= FOUND,
    )


@on([prose, one_entity], "predict", "get_clusters", "char_map", "reverse_char_map")
def _(shape, n):
    text = shape(n).text

    def predict():
        own = adapter().predict(text)
        return own.get_clusters(False), own.reverse_char_map

    return predict, lambda own: own[0] == resolved(shape, n).spans() and len(own[1]) == sum(map(len, own[0]))


@on([prose, one_entity], "get_logit")
def _(shape, n):
    own = adapter().predict(shape(n).text)
    pairs = [pair for cluster in own.get_clusters(False) for pair in pairwise(cluster)]
    return lambda: [own.get_logit(*pair) for pair in pairs], lambda logits: min(logits) > float("-inf")
