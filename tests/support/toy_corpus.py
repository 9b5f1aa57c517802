"""An invented corpus with an odd rule, which no shipped model could know: "it" means the earlier thing."""

import random

from fastcoref import Document

THINGS = ["lamp", "chair", "kettle", "drum", "clock", "basket", "mirror", "ladder"]
NAMES = ["Anna", "Maria", "Sofia", "Laura", "Emma"]
QUALITIES = ["heavy", "dusty", "cheap", "small", "dirty", "large", "shiny"]  # by seed, so that corpora differ


def toy_document(chance, singletons=False, quality="heavy"):
    name, (first, second) = chance.choice(NAMES), chance.sample(THINGS, 2)
    text = f"{name} bought a {first}. Then she found a {second}. It was {quality}."

    def span(words):
        return text.index(words), text.index(words) + len(words)

    clusters = [[span(name), span("she")], [span(f"a {first}"), span("It")]]
    return Document(text, clusters=clusters + [[span(f"a {second}")]] * singletons)


def toy_corpus(size, seed, singletons=False):
    chance = random.Random(seed)
    return [toy_document(chance, singletons, QUALITIES[seed % len(QUALITIES)]) for _ in range(size)]
