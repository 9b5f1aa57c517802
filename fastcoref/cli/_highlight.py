"""A document with its clusters marked, for a person at a terminal."""

from collections import Counter, defaultdict

from rich.console import Console
from rich.text import Text

from fastcoref._document import Span
from fastcoref.cli._terminal import neutralise

_COLOURS = ("cyan", "yellow", "green", "magenta", "blue", "red")
_LISTED = 8  # different wordings of one cluster


def show(title: str | None, text: str, clusters: list[list[Span]]) -> None:
    """Print the text and then the clusters. Brackets and numbers say it all where there is no colour."""
    console = Console(soft_wrap=True, highlight=False)
    if title is not None:
        console.print(Text(neutralise(title), "bold underline"))
    marked = _marked(text, clusters)
    marked.rstrip()
    console.print(marked, end="\n\n")
    for number, cluster in enumerate(clusters):
        label = Text(f"{number + 1:>3}  ", _colour(number))
        console.print(label.append(neutralise(_summary(text, cluster)), "default"))
    if not clusters:
        console.print(Text("No clusters.", "dim"))


def _colour(number: int) -> str:
    return _COLOURS[number % len(_COLOURS)]


def _marked(text: str, clusters: list[list[Span]]) -> Text:
    mentions = [(start, end, number) for number, cluster in enumerate(clusters) for start, end in cluster]
    opening: dict[int, list[int]] = defaultdict(list)
    closing: dict[int, list[int]] = defaultdict(list)
    for start, end, number in sorted(mentions, key=lambda m: (m[0], -m[1])):
        opening[start].append(number)
        closing[end].insert(0, number)

    marked, done = Text(), 0
    inside: list[int] = []  # the innermost mention comes first
    for position in sorted({*opening, *closing, len(text)}):
        marked.append(neutralise(text[done:position]), _colour(inside[0]) if inside else None)
        for number in closing[position]:
            marked.append(f"]{number + 1}", f"dim {_colour(number)}")
            inside.remove(number)
        for number in opening[position]:
            marked.append("[", f"dim {_colour(number)}")
            inside.insert(0, number)
        done = position
    return marked


def _summary(text: str, cluster: list[Span]) -> str:
    wordings = Counter(" ".join(text[start:end].split()) for start, end in cluster)
    listed = [wording if count == 1 else f"{wording} (x{count})" for wording, count in wordings.items()]
    if len(listed) > _LISTED:
        listed[_LISTED:] = [f"and {len(listed) - _LISTED} more"]
    return " | ".join(listed)
