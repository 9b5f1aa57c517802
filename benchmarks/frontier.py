"""Draws accuracy against speed. Shapes and labels tell the systems apart, so it needs no colour."""

from collections.abc import Mapping
from pathlib import Path

import matplotlib.style
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MultipleLocator

# Tokens a second in one separate run, on one core of an AMD EPYC (Zen 3). The peers need Python 3.7.
SEPARATE_RUN = {"spaCy": 4700, "xrenner": 800, "neuralcoref": 815, "DistilBERT": 690}
# Published on an older release of OntoGUM. Its encoder is larger than DistilBERT, and so is slower.
SPANBERT_F1 = 64.6
STYLE = {"svg.fonttype": "none", "svg.hashsalt": "fastcoref", "font.size": 10}
LABEL_GAP = 1.0  # in points of F1


def separate_speed(name: str) -> float:
    return SEPARATE_RUN[name] / SEPARATE_RUN["spaCy"]


def draw_points(axes: Axes, points: Mapping[str, tuple[float, float]], marker: str, legend: str) -> None:
    """Labels stand in a column to the right, moved apart where points are close."""
    axes.plot(*zip(*points.values(), strict=True), marker, color="black", markersize=6, label=legend)
    column, height = 1.45 * max(speed for speed, _ in points.values()), float("inf")
    for name, (speed, f1) in sorted(points.items(), key=lambda item: -item[1][1]):
        height = min(f1, height - LABEL_GAP)
        line = {"arrowstyle": "-", "color": "0.5", "linewidth": 0.6, "shrinkB": 5, "relpos": (0, 0.5)}
        axes.annotate(f"{name} {f1:.1f}", (speed, f1), (column, height), va="center", arrowprops=line)


def draw_published(axes: Axes) -> None:
    bound = separate_speed("DistilBERT")
    legend = "Published F1, older OntoGUM release; speed bounded by DistilBERT's"
    axes.plot(bound, SPANBERT_F1, "D", color="black", markerfacecolor="white", label=legend)
    arrow = {"arrowstyle": "->", "shrinkA": 5}
    axes.annotate("", (bound / 2.2, SPANBERT_F1), (bound, SPANBERT_F1), arrowprops=arrow)
    label = f"SpanBERT {SPANBERT_F1} (published; at most this fast)"
    axes.text(bound * 1.25, SPANBERT_F1, label, va="center", style="italic")


def draw(path: Path, scores: Mapping[str, float], speeds: Mapping[str, float]) -> None:
    """`scores` has every system's CoNLL F1 from 0 to 1, and `speeds` has our methods' ratios to spaCy."""
    own = {name: (speed, 100 * scores[name]) for name, speed in speeds.items()}
    peers = {name: (separate_speed(name), 100 * f1) for name, f1 in scores.items() if name not in own}
    with matplotlib.style.context(["default", STYLE]):
        figure = Figure((7.2, 4.6), facecolor="white", layout="constrained")
        axes = figure.subplots()
        axes.set_xscale("log")
        axes.set_xlim(0.05, 7 * max(speeds.values()))
        axes.set_xticks([0.1, 1, 10, 100], ["0.1", "1", "10", "100"])
        axes.minorticks_off()
        axes.yaxis.set_major_locator(MultipleLocator(5))
        axes.margins(y=0.12)
        axes.set_xlabel("Speed on one core, as a multiple of spaCy's en_core_web_sm (log scale)")
        axes.set_ylabel("CoNLL F1 on OntoGUM dev")
        axes.grid(color="0.92")
        axes.spines[["top", "right"]].set_visible(False)
        draw_points(axes, own, "o", "fastcoref, timed beside spaCy")
        draw_points(axes, peers, "s", "Peers, timed beside spaCy in a separate run")
        draw_published(axes)
        figure.legend(loc="outside lower center", frameon=False, fontsize=9)
        figure.savefig(path, metadata={"Date": None, "Creator": None} if path.suffix == ".svg" else None)
