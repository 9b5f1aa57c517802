"""Printing scores."""

import json
from typing import Any

from fastcoref.cli._terminal import tell

_METRICS = {
    "mentions": "Mentions",
    "muc": "MUC",
    "bcub": "B3",
    "ceafm": "CEAF-m",
    "ceafe": "CEAF-e",
    "blanc": "BLANC",
    "lea": "LEA",
}
_HEAD_ORIGINS = {"trees": "the key's trees", "model": "the model's own parse"}


def print_scores(scores: dict[str, Any], *, as_json: bool) -> None:
    settings = scores["settings"]
    _tell_caveats(settings)
    if as_json:
        print(json.dumps(scores))
        return
    print(f"{'':<10}{'Recall':>8}{'Precision':>11}{'F1':>8}")
    for metric, title in _METRICS.items():
        recall, precision, f1 = (100 * scores[metric][name] for name in ("recall", "precision", "f1"))
        print(f"{title:<10}{recall:8.2f}{precision:11.2f}{f1:8.2f}")
    print(f"{'CoNLL':<29}{100 * scores['conll']:8.2f}")
    documents = "1 document" if settings["documents"] == 1 else f"{settings['documents']} documents"
    singletons = "with" if settings["singletons"] else "without"
    syntax = f", {settings['syntax']} syntax" if "syntax" in settings else ""
    print(f"\n{documents}, {settings['match']} match, {singletons} singletons{syntax}")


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
