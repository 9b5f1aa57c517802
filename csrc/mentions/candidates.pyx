"""A document's candidates and their appearances as flat arrays, which Python can read and supply."""
from libc.string cimport memcpy

from ..base.doc cimport NONE
from ..base.log_odds cimport ONE
from ..text.lexicon cimport CLASS_ABSTRACT

import numpy as np

SCORE_ONE = ONE


def _columns(names, dtype):
    return [(name, dtype) for name in names.split()]


# These mirror the structs.
TRAITS_DTYPE = np.dtype(
    [
        *_columns("head_start head_end anchor margin given_start given_end", "i4"), ("sources", "u1"),
        *_columns("root start end sentence speaker same_as apart_from party shunned side", "i4"),
        *_columns("utterance initials lemma name_key core_key extent_key title first_name full_name", "u4"),
        ("n_name_words", "i4"), ("name_words", "u4", MAX_WORDS), ("qualifier", "i4"),
        *_columns("antonym noun_sense adjective_sense", "u4"),
        *_columns("tie courtesy kind form role number gender noun_class sure_of_gender is_bare_name", "u1"),
        *_columns("is_named stands_alone", "u1"),
    ],
    align=True,
)
APPEARANCE_DTYPE = np.dtype(
    _columns("start end head_start head_end margin opens_commonly quoted_by speaker_start speaker_end", "i4")
)
assert (TRAITS_DTYPE.itemsize, APPEARANCE_DTYPE.itemsize) == (sizeof(Traits), sizeof(Appearance))


cdef int copy_rows(rows, dtype, limits, void* target) except -1:
    """`limits` has the least value and the first one too large, for each column that kernels use as an index."""
    if rows.dtype != dtype or rows.ndim != 1:
        raise ValueError("The rows have the wrong type.")
    for name, (least, beyond) in limits.items():
        if not ((least <= rows[name]) & (rows[name] < beyond)).all():
            raise ValueError(f"A row's {name} is out of range.")
    cdef bytes content = rows.tobytes()
    if content:
        memcpy(target, <const char*>content, len(content))
    return 0


cdef class Candidates:
    """A scorer's kernels fill a subclass."""

    def __len__(self):
        return self.count

    @staticmethod
    def from_array(Doc doc not None, rows):
        cdef Candidates candidates = Candidates()
        candidates.doc, candidates.count = doc, len(rows)
        candidates.traits.resize(len(rows))
        limits = {
            "root": (0, doc.n_tokens), "same_as": (NONE, len(rows)), "n_name_words": (0, MAX_WORDS + 1),
            "noun_class": (0, CLASS_ABSTRACT + 1), "apart_from": (0, len(rows) + 1),
        }
        copy_rows(rows, TRAITS_DTYPE, limits, candidates.traits.data())
        return candidates

    def array(self):
        """A read-only copy, as TRAITS_DTYPE."""
        return np.frombuffer((<char*>self.traits.data())[:self.count * sizeof(Traits)], TRAITS_DTYPE)


cdef class Described:
    def __cinit__(self, Candidates candidates not None):
        self.candidates = candidates
        self.appearances.resize(candidates.count)

    @staticmethod
    def from_array(Candidates candidates not None, rows):
        cdef Described described = Described(candidates)
        if len(rows) != candidates.count:
            raise ValueError("There must be one appearance for each candidate.")
        copy_rows(rows, APPEARANCE_DTYPE, {}, described.appearances.data())
        return described

    def array(self):
        """A read-only copy, as APPEARANCE_DTYPE."""
        content = (<char*>self.appearances.data())[:self.appearances.size() * sizeof(Appearance)]
        return np.frombuffer(content, APPEARANCE_DTYPE)


cdef const int32_t* checked(const int32_t[::1] values, size_t length) except? NULL:
    """The caller keeps the array alive."""
    if values is None or <size_t>values.shape[0] != length:
        raise ValueError("There must be one value for each candidate, and one score for each link.")
    return &values[0] if length else NULL


cdef Links checked_links(scored) except *:
    """Those of a `Scored`, which the caller keeps alive."""
    cdef int32_t anaphor, link, count = len(<Candidates?>scored.candidates), n_links = len(scored.antecedents)
    cdef Links links = Links(
        checked(scored.bounds, count + 1), checked(scored.antecedents, n_links), checked(scored.link_scores, n_links)
    )
    for anaphor in range(count):
        if not 0 <= links.bounds[anaphor] <= links.bounds[anaphor + 1] <= n_links:
            raise ValueError(f"The links of candidate {anaphor} are out of range.")
        for link in range(links.bounds[anaphor], links.bounds[anaphor + 1]):
            if not 0 <= links.antecedents[link] < anaphor:
                raise ValueError(f"An antecedent of candidate {anaphor} does not come before it.")
    return links
