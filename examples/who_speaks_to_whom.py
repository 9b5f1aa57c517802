"""Draw who speaks to whom in a novel. It needs matplotlib.

python examples/who_speaks_to_whom.py PICTURE [TEXT_FILE]
"""

import cmath
import sys
from collections import Counter
from itertools import pairwise

from matplotlib.figure import Figure

import fastcoref

SAMPLE = """“Where are you going?” asked Martha.

“To the harbour,” said Thomas.

“Take me along,” said Martha.

“And me,” cried Peter.
"""
MOST_SHOWN, LONGEST_PAUSE = 14, 300  # people, and characters of narration within a conversation


def exchanges(result: fastcoref.Resolution) -> Counter[tuple[str, ...]]:
    """How often one of two people answers the other."""
    return Counter(
        tuple(sorted((first.speaker, second.speaker)))
        for first, second in pairwise(result.quotations)
        if first.speaker and second.speaker and first.speaker != second.speaker
        if second.start - first.end <= LONGEST_PAUSE
    )


def draw(counts: Counter[tuple[str, ...]], path: str) -> None:
    totals = Counter(name for pair in counts.elements() for name in pair)
    people = [name for name, _ in totals.most_common(MOST_SHOWN)]
    places = {name: cmath.rect(1, 2 * cmath.pi * number / len(people)) for number, name in enumerate(people)}
    figure = Figure(figsize=(8, 8))
    axes = figure.add_subplot(xlim=(-1.3, 1.3), ylim=(-1.3, 1.3))
    axes.axis("off")
    for pair, count in counts.items():
        if set(pair) <= places.keys():
            ends, share = [places[name] for name in pair], count / max(counts.values())
            axes.plot(
                [end.real for end in ends], [end.imag for end in ends], "C0", lw=0.4 + 9 * share, alpha=0.6
            )
    for name, place in places.items():
        box = {"boxstyle": "round", "facecolor": "white"}
        axes.text(place.real, place.imag, name, ha="center", va="center", bbox=box, parse_math=False)
    figure.savefig(path, bbox_inches="tight")


if __name__ == "__main__":
    if len(sys.argv) < 2:
        sys.exit(__doc__)
    text = fastcoref.read_text(sys.argv[2]) if len(sys.argv) > 2 else SAMPLE
    counts = exchanges(fastcoref.load().resolve(text))
    draw(counts, sys.argv[1])
    for (one, other), count in counts.most_common(MOST_SHOWN):
        print(f"{count:6}  {one} and {other}")
