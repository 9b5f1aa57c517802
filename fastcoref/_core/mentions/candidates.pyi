from enum import IntEnum
from typing import Protocol

import numpy as np

from fastcoref._core.base.doc import Doc
from fastcoref._util.arrays import Array

SCORE_ONE: int
TRAITS_DTYPE: np.dtype[np.void]
APPEARANCE_DTYPE: np.dtype[np.void]

class Kind(IntEnum):
    KIND_NAME = 0
    KIND_NOMINAL = 1
    KIND_PRONOUN = 2

class Form(IntEnum):
    FORM_I = 0
    FORM_WE = 1
    FORM_YOU = 2
    FORM_HE = 3
    FORM_SHE = 4
    FORM_IT = 5
    FORM_THEY = 6
    FORM_THIS = 7
    FORM_THESE = 8
    FORM_OTHER_PRONOUN = 9
    FORM_NAME = 10
    FORM_DEFINITE = 11
    FORM_DEMONSTRATIVE = 12
    FORM_POSSESSED = 13
    FORM_INDEFINITE = 14
    FORM_QUANTIFIED = 15
    FORM_BARE_SINGULAR = 16
    FORM_BARE_PLURAL = 17
    FORM_COORDINATION = 18
    FORM_NUMBER = 19
    FORM_VERB = 20
    FORM_OTHER = 21

class Number(IntEnum):
    NUMBER_UNKNOWN = 0
    NUMBER_SINGULAR = 1
    NUMBER_PLURAL = 2

class Role(IntEnum):
    ROLE_SUBJECT = 0
    ROLE_OBJECT = 1
    ROLE_OBLIQUE = 2
    ROLE_POSSESSOR = 3
    ROLE_COMPLEMENT = 4
    ROLE_MODIFIER = 5
    ROLE_PREDICATE = 6
    ROLE_APPOSITION = 7
    ROLE_FRAGMENT = 8
    ROLE_OTHER = 9

class Source(IntEnum):
    FROM_TAGGER = 1
    FROM_NAMES = 2
    FROM_TITLES = 4
    FROM_KNOWN_HEADS = 8
    FROM_TREES = 16

class Candidates:
    doc: Doc
    def __len__(self) -> int: ...
    @staticmethod
    def from_array(doc: Doc, rows: Array) -> Candidates: ...
    def array(self) -> Array: ...

class Described:
    candidates: Candidates
    @staticmethod
    def from_array(candidates: Candidates, rows: Array) -> Described: ...
    def array(self) -> Array: ...

# What the kernels read of the engine's `Scored` and `Linked`.
class _Scored(Protocol):
    @property
    def candidates(self) -> Candidates: ...
    @property
    def bounds(self) -> Array: ...
    @property
    def antecedents(self) -> Array: ...
    @property
    def head_scores(self) -> Array: ...
    @property
    def link_scores(self) -> Array: ...

class _Linked(Protocol):
    @property
    def clusters(self) -> Array: ...
    @property
    def antecedents(self) -> Array: ...
    @property
    def reasons(self) -> Array: ...
    @property
    def odds(self) -> Array: ...
    @property
    def singletons(self) -> bool: ...
