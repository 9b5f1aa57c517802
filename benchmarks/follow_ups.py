"""Follow-up questions on CANARD dev, whose rewritten questions are by crowd workers.

A question counts if their version has fewer pronouns. It is named if ours gains a word that theirs gained,
and wrong if ours gains only other words. The students learned from the first half of the dialogues.
"""

import argparse
import re
import time
from collections.abc import Iterator
from pathlib import Path

from tables import print_table

import fastcoref
from fastcoref.training._encoder.chats import halves

PRONOUN = re.compile(r"(?i)\b(?:it|its|they|them|their|he|him|his|she|her)\b")
SMALL_WORDS = {"the", "a", "an", "of", "in", ""}


def words(text: str) -> set[str]:
    return {word.rstrip("s") for word in re.findall(r"[a-z0-9]+", text.lower())} - SMALL_WORDS


def chats(dialogues: list[list[dict]], *, answers: bool) -> Iterator[tuple[dict, list[dict[str, str]]]]:
    """Without `answers`, only the questions are given, and the first of them as it was rewritten."""
    for rows in dialogues:
        for row in rows:
            title, _, *turns = [*row["History"], row["Question"]]
            if answers:
                contents = [("user", f"Tell me about {title}.")]
                contents += [(("user", "assistant")[number % 2], own) for number, own in enumerate(turns)]
            else:
                contents = [("user", own) for own in (rows[0]["Rewrite"], *turns[2::2])]
            if len(contents) > 1 and len(PRONOUN.findall(row["Question"])) > len(
                PRONOUN.findall(row["Rewrite"])
            ):
                yield row, [{"role": role, "content": content} for role, content in contents]


def figures(resolver: fastcoref.Resolver, asked: list[tuple[dict, list[dict[str, str]]]]) -> list[object]:
    start = time.process_time()
    rewritten = [resolver.follow_up(messages).resolved_text for _, messages in asked]
    milliseconds, n_named, n_wrong = 1000 * (time.process_time() - start) / len(asked), 0, 0
    for (row, _), own in zip(asked, rewritten, strict=True):
        needed, gained = (words(text) - words(row["Question"]) for text in (row["Rewrite"], own))
        n_named, n_wrong = n_named + bool(gained & needed), n_wrong + bool(gained and not gained & needed)
    return [len(asked), n_named / len(asked), n_wrong / len(asked), f"{milliseconds:.2f}"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder of corpora")
    parser.add_argument("--half", type=int, choices=[1, 2], default=2)
    parser.add_argument("--model", default="ontogum")
    arguments = parser.parse_args()
    dialogues = halves(arguments.data / "canard" / "dev.json.gz")[arguments.half - 1]
    resolver, forms = fastcoref.load(arguments.model), {"Whole chats": True, "Only the questions": False}
    print_table(
        f"Half {arguments.half} of CANARD dev",
        "Form | Questions | % named | % wrong | Milliseconds each",
        ([name, *figures(resolver, list(chats(dialogues, answers=own)))] for name, own in forms.items()),
    )


if __name__ == "__main__":
    main()
