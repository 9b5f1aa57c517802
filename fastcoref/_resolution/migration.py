"""Brings a result that release 0.1.0 or 0.2.0 pickled up to date. No other code knows that those exist."""

from typing import Any

from fastcoref._engine.annotated import renew_names
from fastcoref._engine.model import shipped_model
from fastcoref._engine.stages import run_stages
from fastcoref._layout import Layout
from fastcoref._store.migrations import own_rewriting
from fastcoref._util.arrays import Array


def up_to_date(state: dict[str, Any]) -> dict[str, Any]:
    state["_model_name"] = None
    if state["_replacement_weights"] is None:  # it failed
        return state | {"_min_confidence": 1.0}
    if not state.pop("_lacks_trees", False) and not state["_layout"].notes.speech_bytes:
        _take_notes(state["_layout"], state["_rows"])
    weights, least = own_rewriting(state["_replacement_weights"])
    return state | {"_replacement_weights": weights, "_min_confidence": least}


def _take_notes(layout: Layout, rows: Array) -> None:
    """A sparse model kept none. The shipped one, which never changes, finds the speeches and the names."""
    model, doc = shipped_model("ontogum-sparse"), layout.as_doc()
    model.front_end.lexicon.look_up(doc)
    layout.notes = run_stages(model.scorer.read(doc), model.decoder).notes(model.front_end)
    renew_names(model, doc, layout, rows)
