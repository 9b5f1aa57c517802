"""CPU time of every public call at one size and at ten times that size. It fails if one grows over 13 times.

Run `python -m benchmarks.growth` from the project's folder. It needs spaCy and pyarrow.
"""

import argparse
import gc
import re
import sys
import time

import fastcoref
from benchmarks.growth import files, hints, integrations, resolving, results, scores  # noqa: F401
from benchmarks.growth.rows import ROWS
from benchmarks.tables import print_table
from fastcoref._document import HINTS
from fastcoref._engine.model import METHODS
from fastcoref.formats._registry import FORMATS
from fastcoref.integrations.fcoref import CorefResult, FCoref

LIMIT = 13
SHORT_LIMIT = 25  # above what a busy machine does to a linear call, and well below a quadratic one's 100
ATTEMPTS = 4  # a row over the limit is timed again, since other work on the machine adds to CPU time too

# Calls that may grow faster, and why. Their answers must still be right.
EXPECTED = {"resolve: solver=cbc": "a general solver gives no promise of linear time"}


def unlisted():
    """The public names that no row has."""
    classes = (
        fastcoref.Resolver,
        fastcoref.Resolution,
        fastcoref.Cluster,
        fastcoref.Mention,
        FCoref,
        CorefResult,
    )
    public = {name for own in classes for name in dir(own) if not name.startswith("_")}
    public |= {name for name in fastcoref.__all__ if name[0].islower()} | {*HINTS, *METHODS, *FORMATS}
    return public - {word for row in ROWS for word in re.findall(r"[\w-]+", row.call)}


def seconds(row, size, times):
    """Of one call, with the garbage collector off, as in `timeit`."""
    prepared = [row.prepare(size) for _ in range(times)]
    gc.disable()
    start = time.process_time()
    answers = [call() for call, _ in prepared]
    taken = time.process_time() - start
    gc.enable()
    if not prepared[-1][1](answers[-1]):
        raise ValueError(f"a wrong answer at size {size}")
    return taken / times


def measure(row, size, limit):
    """Ten small calls against one large one.

    Their answers are kept, so both sides take as much new memory. One small call would reuse what the
    last one freed, and seem several times quicker for it.
    """
    seconds(row, size, 1)  # imports and compiles
    for _ in range(1 if row.call in EXPECTED else ATTEMPTS):
        small, large = seconds(row, size, 10), seconds(row, 10 * size, 1)
        if large <= limit * small:
            break
    return small, large


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pattern", nargs="?", default="", help='a regular expression for "call; shape"')
    parser.add_argument("--scale", type=int, default=1, help="multiply every size")
    parser.add_argument(
        "--short", action="store_true", help=f"fewer rows, and a limit of {SHORT_LIMIT}, for CI"
    )
    arguments = parser.parse_args()
    limit, faults = (
        SHORT_LIMIT if arguments.short else LIMIT,
        [f"{name} has no row" for name in sorted(unlisted())],
    )

    def lines():
        for row in ROWS:
            name, size = f"{row.call}; {row.shape}", row.size * arguments.scale
            if not re.search(arguments.pattern, name) or (arguments.short and not row.in_short_form):
                continue
            try:
                small, large = measure(row, size, limit)
            except ValueError as error:
                faults.append(f"{name}: {error}")
                continue
            growth = f"{large / small:.1f}"
            if large > limit * small and row.call in EXPECTED:
                growth += f", as expected: {EXPECTED[row.call]}"
            elif large > limit * small:
                faults.append(f"{name}: grows {growth} times")
            yield row.call, row.shape, size, f"{1000 * small:.2f}", f"{1000 * large:.1f}", growth

    print_table("Growth of CPU time", "Call | Shape | Size | ms | ms at ten times the size | Growth", lines())
    sys.exit("\n".join(faults) or None)


if __name__ == "__main__":
    main()
