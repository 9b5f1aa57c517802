"""Scoring a whole response against its key."""

import os
from collections.abc import Iterable
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from fastcoref._document import Document
from fastcoref.errors import InputError, UsageError
from fastcoref.evaluation import _fields
from fastcoref.evaluation._alignment import compare_content, match_by_head, pair_documents
from fastcoref.evaluation._mentions import HeadFinder, annotation_of
from fastcoref.evaluation._metrics import Counts, count_document, count_with_repeats, partition
from fastcoref.formats import _Resolved, read
from fastcoref.formats._trees import without_heads

if TYPE_CHECKING:
    from fastcoref._resolver import Resolver

_Item = str | os.PathLike[str] | Document | _Resolved
Documents = _Item | Iterable[_Item]


class Scorer:
    """Adds up pairs of documents. `per_document` keeps their counts apart, for resampling."""

    def __init__(self, match: str = "exact", singletons: bool = True, resolver: "Resolver | None" = None):
        if match not in ("exact", "head"):
            raise UsageError(f"match must be 'exact' or 'head', not {match!r}")
        self.match = match
        self.singletons = singletons
        self.per_document: list[Counts] = []
        self._names: list[dict[str, Any]] = []
        self._heads = HeadFinder(resolver)
        self._differing_tokens = 0

    def add(self, key: Document, response: Document | _Resolved) -> None:
        is_ours = not isinstance(response, Document)
        response = _document(response)
        gold, found = annotation_of(key), annotation_of(response)
        self._differing_tokens += compare_content(key, response)
        self._names.append({"id": key.id, "part": key.part})
        if self.match == "exact":
            least = 1 if self.singletons else 2
            sides = ([c for c in side.clusters if len(set(c)) >= least] for side in (gold, found))
            self.per_document.append(count_with_repeats(*sides))
            return
        gold.clusters = partition(gold.clusters, singletons=self.singletons)
        found.clusters = partition(found.clusters, singletons=self.singletons)
        self._heads.complete(gold, found, is_ours=is_ours)
        matches = match_by_head(*({m: a.heads[m] for c in a.clusters for m in c} for a in (gold, found)))
        # A mention with a key mention's span but another head must not pass for that mention.
        renamed = [[matches.get(m, ("unmatched", m)) for m in cluster] for cluster in found.clusters]
        self.per_document.append(count_document(gold.clusters, renamed))

    def counted(self) -> list[Counts]:
        if not self.per_document:
            raise InputError("there are no documents to score")
        return self.per_document

    def by_document(self) -> list[dict[str, Any]]:
        named = zip(self._names, self.per_document, strict=True)
        return [{**name, **counts.to_dict(), "conll": counts.conll} for name, counts in named]

    def report(self, response_field: str = _fields.OWN) -> dict[str, Any]:
        total = sum(self.counted(), Counts())
        settings = {
            "match": self.match,
            "singletons": self.singletons,
            "documents": len(self.per_document),
            "key_mentions": int(total.mentions.in_key),
            "response_mentions": int(total.mentions.in_response),
            "response_field": response_field,
            "derived_heads": sorted(self._heads.origins),
            "differing_tokens": self._differing_tokens,
        }
        return {**total.to_dict(), "conll": total.conll, "settings": settings}


def score(
    key: Documents,
    response: Documents,
    *,
    match: str = "exact",
    singletons: bool = True,
    response_field: str | None = None,
    per_document: bool = False,
) -> dict[str, Any]:
    """Score a response against a key. Each is one or more paths, documents or results.

    Returns recall, precision and F1 from 0 to 1 under "muc", "bcub", "ceafm", "ceafe", "blanc", "lea" and
    "mentions", the CoNLL F1 under "conll", and "settings". `match` is "exact" or "head". `response_field`
    names the response's clusters where its records have several fields of them, and the key does not tell.
    `per_document` adds "documents", a list with the same scores and the "id" and "part" of each.
    """
    scorer, name = scored(key, response, match, singletons, response_field)
    return scorer.report(name) | ({"documents": scorer.by_document()} if per_document else {})


def paired(key: Documents, response: Documents, field: str | None) -> tuple[list[_fields.Pair], str]:
    """Each response has the clusters of the field that is meant. That field's name follows."""
    pairs = pair_documents(documents_in(key), documents_in(response))
    name = field or _fields.response_field(pairs)
    return [(gold, _fields.with_field(found, name)) for gold, found in pairs], name


def scored(
    key: Documents, response: Documents, match: str, singletons: bool, field: str | None
) -> tuple[Scorer, str]:
    scorer = Scorer(match, singletons)
    pairs, name = paired(key, response, field)
    for pair in pairs:
        scorer.add(*pair)
    return scorer, name


def documents_in(given: Documents) -> list[Document]:
    documents: list[Document] = []
    for item in given if isinstance(given, Iterable) and not isinstance(given, str) else [given]:
        documents += read(item) if isinstance(item, str | os.PathLike) else [_document(item)]
    return documents


def _document(item: Document | _Resolved) -> Document:
    if isinstance(item, Document):
        return item
    if not hasattr(item, "to_document"):
        raise UsageError(f"score takes paths, documents or results, not {type(item).__name__}")
    # A result's own clusters are meant, not those that an earlier run left in its record.
    return replace(without_heads(item.to_document()), fields={})
