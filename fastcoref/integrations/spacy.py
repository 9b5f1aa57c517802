"""Registers the spaCy component "fastcoref" and `doc._.resolved_text`.

spaCy imports this entry point whenever it makes a pipeline, so the resolver is imported only by the factory.
"""

from collections.abc import Iterable
from typing import Any

try:
    from spacy.language import Language
    from spacy.tokens import Doc
except ModuleNotFoundError as error:
    if (error.name or "").partition(".")[0] != "spacy":
        raise
    raise ModuleNotFoundError(
        'The spaCy component needs spaCy. Run `pip install ".[spacy]"` in the source folder.', name="spacy"
    ) from None

from fastcoref.integrations._spacy_doc import EXTENSION, renumber, resolved_text

__all__ = ["join_docs"]


def join_docs(docs: Iterable[Doc], **options: Any) -> Doc | None:
    """`Doc.from_docs`, which merges groups of one name, with each cluster in a group of its own."""
    parts = list(docs)
    joined: Doc | None = Doc.from_docs(parts, **options)
    if joined is not None:
        renumber(joined, parts)
    return joined


def _make_component(
    nlp: Language,
    name: str,
    model: str,
    method: str,
    solver: str,
    gazetteer: str | None,
    link_threshold: float | None,
    min_confidence: float | None,
    nominals: bool,
    spare: bool,
    persons: bool,
) -> Any:
    from fastcoref.integrations._spacy_component import Component, Settings

    return Component(
        Settings(model, method, solver, gazetteer, link_threshold, min_confidence, nominals, spare, persons)
    )


Language.factory(
    "fastcoref",
    func=_make_component,
    assigns=["doc.spans", f"doc._.{EXTENSION}"],
    default_config={
        "model": "ontogum",
        "method": "joint",
        "solver": "auto",
        "gazetteer": None,
        "link_threshold": None,
        "min_confidence": None,
        "nominals": False,
        "spare": False,
        "persons": False,
    },
)

# Here and not in the factory, so that a process can read saved documents without the component.
if not Doc.has_extension(EXTENSION):
    Doc.set_extension(EXTENSION, getter=resolved_text)
