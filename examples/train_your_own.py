"""Train a model on your own annotations, and compare it with the shipped one on unseen documents.

    python examples/train_your_own.py MODEL_FILE

The documents are invented repair notes, in which "the unit" is the machine and never its part. They come from
a few patterns so that training takes seconds; real text needs far more, and far more varied, documents.
"""

import random
import re
import sys
from collections import defaultdict

import fastcoref

# [words|1] marks a mention of entity 1.
PATTERNS = [
    "[{name}|1] opened [the {machine}|2]. [She|1] replaced a {part}. [The unit|2] works now.",
    "[The {machine}|1] had a broken {part}. [{name}|2] tested [the unit|1] before [she|2] left.",
    "A {part} fell off [the {machine}|1]. [{name}|2] said that [she|2] would collect [the unit|1].",
]
MARK = re.compile(r"\[([^|\]]+)\|(\d+)\]")
NAMES = ["Anna", "Maria", "Sofia", "Laura", "Emma"]
PARTS = ["belt", "valve", "fuse", "hose", "gasket"]


def to_document(marked: str) -> fastcoref.Document:
    """Training needs only the text and, for each entity, the (start, end) characters of its mentions."""
    text, position, clusters = "", 0, defaultdict(list)
    for mark in MARK.finditer(marked):
        words, entity = mark.groups()
        text += marked[position : mark.start()] + words
        clusters[entity].append((len(text) - len(words), len(text)))
        position = mark.end()
    return fastcoref.Document(text + marked[position:], clusters=list(clusters.values()))


def notes(machines: list[str], chance: random.Random) -> list[fastcoref.Document]:
    return [
        to_document(pattern.format(name=chance.choice(NAMES), machine=machine, part=chance.choice(PARTS)))
        for machine in machines
        for pattern in PATTERNS
    ]


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit("Name the model file to write: python examples/train_your_own.py MODEL_FILE")
    chance = random.Random(0)
    train = notes(["pump", "boiler", "printer", "freezer", "mixer", "drill", "oven", "crane"], chance)
    dev = notes(["heater", "compressor"], chance)
    test = notes(["generator", "lathe", "dryer"], chance)

    fastcoref.train(train, dev=dev, output=sys.argv[1])

    for label, model in [("shipped", "ontogum"), ("trained", sys.argv[1])]:
        results = fastcoref.load(model).resolve_many(test)
        scores = fastcoref.score(test, [result.to_document() for result in results])
        print(f"{label}: CoNLL F1 {100 * scores['conll']:.1f}")
