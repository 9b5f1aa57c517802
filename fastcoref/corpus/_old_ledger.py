"""Which outputs version 0.1.0 wrote. Its ledgers hold only digests, so their times and lengths must tell."""

from collections import Counter
from collections.abc import Container, Sequence
from pathlib import Path

from fastcoref._util.paths import status_of
from fastcoref.corpus._plan import Route

LONGEST_DELAY = 10 * 10**9  # nanoseconds from a killed run's last line to its last output


def outputs_of_first_release(state: Path, routes: Sequence[Route], recorded: Container[str]) -> set[str]:
    """The names of those that are unchanged since. `recorded` names the ones that later versions wrote."""
    ledgers = sorted(state.glob("[0-9a-f]" * 16 + "-*.done"), key=lambda path: path.stat().st_mtime_ns)
    if not ledgers:
        return set()
    end = ledgers[-1].stat().st_mtime_ns
    lines: Counter[str] = Counter()  # by job
    for path in ledgers:
        lines[path.name[:16]] += path.read_bytes().count(b"\n")
    times = {route.name: status.st_mtime_ns for route in routes if (status := status_of(route.output))}
    earlier = {name for name, time in times.items() if time <= end}
    later = {name for name in times if name not in earlier and name not in recorded}
    # An output got its line after it appeared, so a kill left a few that are later than the last line. So is
    # one that was edited, but then some line has no output to account for it.
    if len(times) - len(later) < max(lines.values()):
        return earlier
    return earlier | {name for name in later if times[name] <= end + LONGEST_DELAY}
