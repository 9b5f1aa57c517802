"""Measure BM25's recall over passages: as they are, rewritten, and with their names.

    python examples/retrieval.py [ARTICLES.jsonl]

Each article's first line is its title. A question is made for each paragraph that opens with "He" or "She"
and never names its subject: the title, and three words of the paragraph. No resolver takes part in that.
"""

import math
import random
import re
import sys
from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import islice

import fastcoref

SAMPLE = [
    "Maria Okafor\n\nMaria Okafor is a baker from Leeds.\n\nShe won a national prize in 2015.",
    "Peter Lind\n\nPeter Lind is a painter from Oslo.\n\nHe won a national prize in 2015.",
]
MOST_ARTICLES, PASSAGE_WORDS, QUESTION_WORDS, TOP = 3000, 50, 3, 1
K1, B = 1.5, 0.75


def words(text: str) -> list[str]:
    return re.findall(r"\w+", text.lower())


class Bm25:
    def __init__(self, texts: list[str]) -> None:
        counts = [Counter(words(text)) for text in texts]
        mean = sum(own.total() for own in counts) / len(counts)
        self.size, self.postings = len(texts), defaultdict(dict)
        for number, own in enumerate(counts):
            for word, count in own.items():
                self.postings[word][number] = (
                    count * (K1 + 1) / (count + K1 * (1 - B + B * own.total() / mean))
                )

    def best(self, question: list[str]) -> list[int]:
        scores = Counter()
        for found in (self.postings[word] for word in question):
            rarity = math.log(1 + (self.size - len(found) + 0.5) / (len(found) + 0.5))
            scores.update({number: rarity * weight for number, weight in found.items()})
        return [number for number, _ in scores.most_common(TOP)]


def questions(text: str) -> Iterator[tuple[list[str], int]]:
    """Each with the offset of its answer."""
    title = words(text.partition("\n")[0].partition("(")[0])
    for paragraph in re.finditer(r"(?m)^(?:He|She) (.*)", text):
        own = [word for word in words(paragraph[1].partition(". ")[0]) if len(word) > 3]
        if len(own) >= QUESTION_WORDS and set(title).isdisjoint(words(paragraph[0])):
            yield title + random.Random(paragraph[0]).sample(own, QUESTION_WORDS), paragraph.start()


if __name__ == "__main__":
    articles = islice(fastcoref.read(sys.argv[1]), MOST_ARTICLES) if len(sys.argv) > 1 else SAMPLE
    passages, asked = [], []
    for result in fastcoref.load().resolve_many(articles):
        own = result.passages(PASSAGE_WORDS if len(sys.argv) > 1 else 10)
        for question, offset in questions(result.text):
            asked.append((question, len(passages) + sum(passage.end <= offset for passage in own)))
        passages += [(one.text, one.plain_text, " ".join([one.plain_text, *one.names])) for one in own]
    print(f"{len(asked)} questions over {len(passages)} passages")
    for name, texts in zip(
        ("as they are", "rewritten", "rewritten, with `names`"), zip(*passages, strict=True), strict=True
    ):
        index = Bm25(list(texts))
        n_found = sum(answer in index.best(question) for question, answer in asked)
        print(f"Recall at {TOP}, {name}: {n_found / max(len(asked), 1):.3f}")
