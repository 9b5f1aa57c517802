"""Printing GAP's measures."""

import json
from typing import Any


def print_gap_scores(scores: dict[str, Any], *, as_json: bool) -> None:
    if as_json:
        print(json.dumps(scores))
        return
    print(f"{'':<10}{'Recall':>8}{'Precision':>11}{'F1':>8}")
    for group in ("overall", "masculine", "feminine"):
        recall, precision, f1 = (100 * scores[group][name] for name in ("recall", "precision", "f1"))
        print(f"{group.title():<10}{recall:8.2f}{precision:11.2f}{f1:8.2f}")
    bias = "-" if scores["bias"] is None else f"{scores['bias']:.2f}"
    print(f"{'Bias (feminine / masculine)':<29}{bias:>8}")
    rows = scores["settings"]["documents"]
    print(f"\n{rows} {'row' if rows == 1 else 'rows'} of GAP")
