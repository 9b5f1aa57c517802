"""Printing scores."""

import json
from typing import Any

from fastcoref.cli._terminal import neutralise, tell

_METRICS = {
    "mentions": "Mentions",
    "muc": "MUC",
    "bcub": "B3",
    "ceafm": "CEAF-m",
    "ceafe": "CEAF-e",
    "blanc": "BLANC",
    "lea": "LEA",
}
_ERROR_TABLES = (
    ("stages", "Stage", "Gold up to it"),
    ("faults", "Fault", "Mended up to it"),
    ("kinds", "Kind of mention", "Its links gold"),
    ("genres", "Genre", "Its own F1"),
)
_HEAD_ORIGINS = {"trees": "the key's trees", "model": "the model's own parse"}


def print_scores(scores: dict[str, Any], *, as_json: bool) -> None:
    settings = scores["settings"]
    _tell_caveats(settings)
    if as_json:
        return print(json.dumps(scores))
    if "documents" in scores:
        _print_documents(scores["documents"])
    _print_measures(scores, _METRICS)
    print(f"{'CoNLL':<29}{100 * scores['conll']:8.2f}")
    documents = "1 document" if settings["documents"] == 1 else f"{settings['documents']} documents"
    singletons = "with" if settings["singletons"] else "without"
    syntax = f", {settings['syntax']} syntax" if "syntax" in settings else ""
    print(f"\n{documents}, {settings['match']} match, {singletons} singletons{syntax}")


def print_gap_scores(scores: dict[str, Any], *, as_json: bool) -> None:
    if as_json:
        return print(json.dumps(scores))
    _print_measures(scores, {group: group.title() for group in ("overall", "masculine", "feminine")})
    bias = "-" if scores["bias"] is None else f"{scores['bias']:.2f}"
    print(f"{'Bias (feminine / masculine)':<29}{bias:>8}")
    rows = scores["settings"]["documents"]
    print(f"\n{rows} {'row' if rows == 1 else 'rows'} of GAP")


def _print_measures(scores: dict[str, Any], titles: dict[str, str]) -> None:
    print(f"{'':<10}{'Recall':>8}{'Precision':>11}{'F1':>8}")
    for row, title in titles.items():
        recall, precision, f1 = (100 * scores[row][name] for name in ("recall", "precision", "f1"))
        print(f"{title:<10}{recall:8.2f}{precision:11.2f}{f1:8.2f}")


def _print_documents(documents: list[dict[str, Any]]) -> None:
    metrics = ("mentions", "muc", "bcub", "ceafe")
    print(*(f"{_METRICS[name]:>8}" for name in metrics), f"{'CoNLL':>8}", " Document")
    for number, own in enumerate(documents, 1):
        name = " ".join(neutralise(str(number if own["id"] is None else own["id"])).split())
        part = "" if own["part"] is None else f", part {own['part']}"
        f1s = [*(own[name]["f1"] for name in metrics), own["conll"]]
        print(*(f"{100 * f1:8.2f}" for f1 in f1s), f" {name}{part}")
    print()


def print_comparison(report: dict[str, Any], *, as_json: bool) -> None:
    if as_json:
        return print(json.dumps(report))
    print(f"{'F1':<10}{'A':>8}{'B':>8}{'A - B':>8}{'95% interval':>18}{'p':>8}")
    for title, row in (*((title, report[name]) for name, title in _METRICS.items()), ("CoNLL", report)):
        a, b, difference, low, high = (
            100 * own for own in (row["a"], row["b"], row["difference"], *row["interval"])
        )
        interval = f"{low:+.2f} to {high:+.2f}"
        print(f"{title:<10}{a:8.2f}{b:8.2f}{difference:+8.2f}{interval:>18}{row['p']:8.3f}")
    footer = "\n{samples} resamples of {documents} documents, {match} match, seed {seed}"
    print(footer.format_map(report["settings"]))


def print_errors(report: dict[str, Any], *, as_json: bool) -> None:
    if as_json:
        return print(json.dumps(report))
    print(f"CoNLL F1{' from raw text' * ('stages' in report)}: {100 * report['conll']:.2f}")
    for part, title, score in (table for table in _ERROR_TABLES if table[0] in report):
        print(f"\n{title:<24}{score:>16}{'Loss':>8}{'   Count' * (part == 'faults')}")
        for name, row in report[part].items():
            label = " ".join(neutralise(name).split())
            count = f"{row['count']:>8}" if "count" in row else ""
            print(f"{label:<24}{100 * row['conll']:16.2f}{100 * row['loss']:8.2f}{count}")


def _tell_caveats(settings: dict[str, Any]) -> None:
    if settings["response_field"] != "clusters":
        tell(f'note: scoring the response\'s "{settings["response_field"]}", not its "clusters"')
    if settings["derived_heads"]:
        origins = " and ".join(_HEAD_ORIGINS[origin] for origin in settings["derived_heads"])
        tell(
            f"note: heads that are not annotated come from {origins}; "
            "the official CorefUD scorer would take first words, and give other scores"
        )
    if settings["differing_tokens"]:
        tell(f"note: {settings['differing_tokens']} words outside the key's mentions differ in the response")
    if not settings["key_mentions"]:
        tell("note: the key has no mentions that count, so every score is 0")
