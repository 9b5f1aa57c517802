"""Rows for scoring and training."""

from functools import partial
from itertools import pairwise

import fastcoref
from benchmarks.growth.rows import FOUND, add, new_folder, on, resolved
from benchmarks.growth.shapes import (
    prose,
    short_documents,
)
from fastcoref import Document


def scoring(key_size, response_size, n):
    """Clusters of these sizes, with the response's cut one mention later. MUC has a closed form."""

    def clusters(size, shift):
        cuts = sorted({0, *range(shift, n, size or n), n})
        return [[(9 * i, 9 * i + 3) for i in range(start, end)] for start, end in pairwise(cuts)], set(cuts)

    (key, key_cuts), (response, response_cuts) = clusters(key_size, 0), clusters(response_size, 1)
    recall = (n + 1 - len(key_cuts | response_cuts)) / (n - len(key))
    documents = [Document("Ann ran. " * n, clusters=own) for own in (key, response)]
    return partial(fastcoref.score, *documents), lambda scores: abs(scores["muc"]["recall"] - recall) < 1e-9


add("score", "one chain of clusters", partial(scoring, 2, 2), 4000)
add("score", "a chain of unequal clusters", partial(scoring, 3, 5), 4000)
add("score", "one cluster against many", partial(scoring, None, 2), 4000)
add("score", "one cluster against one", partial(scoring, None, None), 4000)


def scoring_itself(match, shape, n):
    documents = shape(n)
    return partial(fastcoref.score, documents, documents, match=match), lambda scores: scores["conll"] == 1


for match in ("exact", "head"):
    on([prose, short_documents], f"score: match={match}")(partial(scoring_itself, match))


def comparing(n):
    documents = short_documents(n)
    return partial(fastcoref.compare, documents, documents, documents), lambda own: own["difference"] == 0


def aligning(n):
    result = resolved(prose, n)
    key = [Document(sentences=result.sentences)]
    return lambda: list(fastcoref.align(key, [result])), lambda own: own[0].clusters == result.token_spans()


add("compare", "short documents", comparing)
add("align", "prose", aligning)


def training(n):
    documents, path = short_documents(n), new_folder() / "model"
    return partial(
        fastcoref.train, documents, output=path
    ), lambda own: own["training"]["dev_conll"]["joint"] >= FOUND


add("train", "short documents", training, 20, short=False)
