"""What a model stores besides its arrays: the choices made in training and the values tuned on dev."""

from collections.abc import Mapping
from dataclasses import dataclass, fields
from typing import Any, TypeVar

from fastcoref._core.linear.features import ALL_GROUPS
from fastcoref._core.mentions.candidates import Source
from fastcoref._store.encoder_settings import EncoderSettings
from fastcoref._util.arrays import damaged

LARGEST_SETTING = 1000

_Stored = TypeVar("_Stored", "SparseSettings", "Decoding", "CopaSettings", "Rewriting", EncoderSettings)


@dataclass(frozen=True)
class SparseSettings:
    """Which parts a sparse model has."""

    singletons: bool = False
    groups: int = ALL_GROUPS
    sources: int = sum(Source)
    tagger_offset: float = 1.0  # toward recall
    alpha: float = 0.9  # the precision in training above which a title is proposed
    beta: float = 0.9  # the same for a known head
    ranked_boundaries: bool = True
    constrained: bool = True
    ranked_entities: bool = False  # a mention joins the best whole cluster, and not that of its best link


@dataclass(frozen=True)
class Decoding:
    """The program's coefficients are `head_scale * (g + head_offset)` and `f + link_offset`."""

    head_scale: float = 1.0
    head_offset: float = 0.0
    link_offset: float = 0.0
    cluster_offset: float = 0.0  # the entity ranker's, toward joining a cluster


@dataclass(frozen=True)
class CopaSettings:
    """The defaults are the system as published."""

    alpha: float = 0.06  # a part is split while its normalised cut is below this
    beta: float = 0.03  # a mention of lower degree stays alone
    head_offset: float = 0.0  # where head scores choose the mentions, g + head_offset must be positive
    distance_decay: float = 1.0  # a pair's weight is divided by 1 + distance_decay * sentences apart
    indefinite_anaphors: bool = True
    bare_anaphors: bool = True
    one_antecedent: bool = False  # for each third-person pronoun
    weak_edges: bool = True
    learned_boundaries: bool = False


@dataclass(frozen=True)
class Rewriting:
    """The defaults of `min_confidence`."""

    min_confidence: float
    of_follow_ups: float


def read_settings(kind: type[_Stored], stored: object) -> _Stored:
    if not isinstance(stored, Mapping):
        raise damaged(f"a group of its settings ({kind.__name__}) is missing")
    if unknown := stored.keys() - {field.name for field in fields(kind)}:
        raise damaged(f"it has the unknown setting {min(unknown)!r:.80}")
    values: dict[str, Any] = {}
    for field in fields(kind):
        value = stored.get(field.name)
        limit = ALL_GROUPS if field.type is int else LARGEST_SETTING
        if type(value) is not field.type or not (-limit if field.type is float else 0) <= value <= limit:  # type: ignore[operator]
            raise damaged(f"its setting {field.name!r} is {value!r}")
        values[field.name] = value
    return kind(**values)
