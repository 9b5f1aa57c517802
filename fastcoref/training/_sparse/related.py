"""Corpora under other schemes. All schemes agree on what "he" and "she" refer to, so those links teach."""

from collections.abc import Sequence

import numpy as np

from fastcoref._core.mentions.candidates import Form, Kind
from fastcoref._core.mentions.heads import Heads
from fastcoref._core.text.lexicon import NounClass
from fastcoref._util.arrays import Array
from fastcoref.evaluation._examples import Example, GoldMention
from fastcoref.training._sparse.links import Prepared

PERSONAL = (Form.FORM_HE, Form.FORM_SHE)

Record = np.void


def related(example: Example, heads: Heads) -> Prepared:
    """Only the links from an annotated "he" or "she" with a known antecedent are judged."""
    document = Prepared.of(example, heads)
    records, matches = document.shortlists.found.array(), document.matches
    known = np.ones(len(records), np.bool_)
    if example.partial:
        matches = _extend_to_namesakes(example, records, matches)
        known = np.array([not _may_be_anyone(record) for record in records], np.bool_)
    bounds, antecedents = document.shortlists.arrays()
    judged = np.zeros(len(antecedents), np.bool_)
    for anaphor, (record, gold) in enumerate(zip(records, matches, strict=True)):
        if gold and record["form"] in PERSONAL:
            links = slice(bounds[anaphor], bounds[anaphor + 1])
            if any((other := matches[index]) and other.entity == gold.entity for index in antecedents[links]):
                judged[links] = known[antecedents[links]]
    return document._replace(matches=matches, judged=judged)


def _may_be_anyone(record: Record) -> bool:
    is_description = record["kind"] == Kind.KIND_NOMINAL and record["noun_class"] == NounClass.CLASS_PERSON
    return bool(is_description or record["form"] in PERSONAL)


def _extend_to_namesakes(
    example: Example, records: Array, matches: Sequence[GoldMention | None]
) -> list[GoldMention | None]:
    """Where one occurrence of a name is annotated, a longer or shorter form of it is the same person."""
    norms = example.analysis.doc.token_array()["norm"].tolist()
    names = [
        set(norms[record["head_start"] : record["head_end"]]) if record["kind"] == Kind.KIND_NAME else set()
        for record in records
    ]
    annotated = [(name, gold) for name, gold in zip(names, matches, strict=True) if name and gold]
    return [
        gold or next((known for other, known in annotated if name and (name <= other or other <= name)), None)
        for name, gold in zip(names, matches, strict=True)
    ]
