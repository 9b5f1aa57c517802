"""Fast English coreference resolution: raw text in, clusters of mentions out."""

from importlib import import_module as _import_module
from typing import TYPE_CHECKING

from fastcoref._document import Document
from fastcoref._version import __version__
from fastcoref.errors import FastcorefError, InputError, ModelError, UsageError

__all__ = [
    "Cluster",
    "Document",
    "Evidence",
    "FastcorefError",
    "InputError",
    "Mention",
    "ModelError",
    "Passage",
    "Quotation",
    "Replacement",
    "Resolution",
    "Resolver",
    "SplitAntecedent",
    "UsageError",
    "__version__",
    "align",
    "compare",
    "entities",
    "load",
    "read",
    "read_text",
    "score",
    "train",
    "write",
]

if TYPE_CHECKING:
    from fastcoref._explanation import Evidence
    from fastcoref._mentions import Cluster, Mention
    from fastcoref._passages import Passage
    from fastcoref._quotations import Quotation
    from fastcoref._resolution import Resolution
    from fastcoref._resolution.entities import entities
    from fastcoref._resolver import Resolver, load
    from fastcoref._rewriting import Replacement
    from fastcoref._splits import SplitAntecedent
    from fastcoref.evaluation import score
    from fastcoref.evaluation._comparison import compare
    from fastcoref.evaluation._export import align
    from fastcoref.formats import read, read_text, write
    from fastcoref.training import train
else:
    # Imported on first use, so that a program pays only for the parts that it needs.
    _MODULES = {
        "Cluster": "_mentions",
        "Evidence": "_explanation",
        "Mention": "_mentions",
        "Passage": "_passages",
        "Quotation": "_quotations",
        "Replacement": "_rewriting",
        "Resolution": "_resolution",
        "Resolver": "_resolver",
        "SplitAntecedent": "_splits",
        "align": "evaluation._export",
        "compare": "evaluation._comparison",
        "entities": "_resolution.entities",
        "load": "_resolver",
        "read": "formats",
        "read_text": "formats",
        "score": "evaluation",
        "train": "training",
        "write": "formats",
    }

    def __getattr__(name: str) -> object:
        if name not in _MODULES:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        globals()[name] = getattr(_import_module(f"{__name__}.{_MODULES[name]}"), name)
        return globals()[name]

    def __dir__() -> list[str]:
        return sorted({*globals(), *__all__})
