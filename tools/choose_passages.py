"""Cut short passages from the unlabelled text for a teacher to label: those with a pronoun in doubt.

A passage's id is that of its document, its first token and its end, joined by "@".
"""

import argparse
import random
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

import fastcoref
from fastcoref._core.base.doc import Doc
from fastcoref._core.clusters.output import ENTITY_TYPES, KINDS
from fastcoref._core.mentions.candidates import Form
from fastcoref._engine.model import Model
from fastcoref._engine.stages import run_stages
from fastcoref.training._encoder.corpus import from_table, passages_of, read_table

SOURCES = ("wikipedia-*", "news", "advice")
SHARES = {Form.FORM_HE: 0.4, Form.FORM_SHE: 0.3, Form.FORM_IT: 0.15, Form.FORM_THEY: 0.15}
SENTENCES_BEFORE, LONGEST = 2, 110
DOUBTFUL = 6000  # a link's confidence, of 10,000


def doubtful_passages(doc: Doc, model: Model) -> Iterator[tuple[int, int, int]]:
    """The pronoun's form and the passage's tokens. "He" and "she" must follow two people's names."""
    model.front_end.lexicon.look_up(doc)
    rows = run_stages(model.scorer.read(doc), model.decoder, model.calibrator).rows
    rows, bounds = np.sort(rows, order="token_start"), doc.sentence_array()
    people = rows[
        (rows["kind"] == KINDS.index("name")) & (rows["entity_type"] == ENTITY_TYPES.index("person"))
    ]
    taken = 0
    for row in rows[np.isin(rows["form"], list(SHARES)) & (rows["confidence"] < DOUBTFUL)]:
        sentence = bounds.searchsorted(row["token_start"], "right") - 1
        start, end = bounds[max(0, sentence - SENTENCES_BEFORE)], bounds[sentence + 1]
        named = people["cluster"][(people["token_start"] >= start) & (people["token_start"] < end)]
        is_personal = row["form"] in (Form.FORM_HE, Form.FORM_SHE)
        if start >= taken and end - start <= LONGEST and (len(set(named)) > 1 or not is_personal):
            taken = end
            yield row["form"], start, end


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder of corpora")
    parser.add_argument("output", type=Path, help="a Parquet file of text")
    parser.add_argument("--count", type=int, default=12_000)
    arguments = parser.parse_args()
    texts = read_table([path for name in SOURCES for path in arguments.data.glob(f"text/{name}.parquet")])
    corpus, model, found = from_table(texts), fastcoref.load("gum")._model, defaultdict(list)
    for name, doc in zip(corpus.ids, corpus.docs(), strict=True):
        for form, start, end in doubtful_passages(doc, model):
            found[form].append(f"{name}@{start}@{end}")
    chance, chosen = random.Random(0), []
    for form, share in SHARES.items():
        chosen += chance.sample(sorted(found[form]), min(len(found[form]), round(share * arguments.count)))
        print(form.name, len(found[form]))
    pq.write_table(passages_of(pa.array(chosen), texts), arguments.output)


if __name__ == "__main__":
    main()
