"""The joint program: keep the candidates that maximise their head scores plus their best links.

Every part of a program that the solver cuts out is again a program of this form.
"""
from libc.stdint cimport int32_t, int64_t, uint8_t

from ..base.vector cimport vector


cdef struct Link:
    int64_t score  # always positive: no other link is ever worth taking
    int32_t antecedent  # an earlier candidate

cdef struct Candidate:
    int64_t score
    int32_t first_link
    int32_t end_link

cdef struct Program:
    vector[Candidate] candidates
    vector[Link] links

cdef struct Group:
    Program program
    vector[int32_t] members  # each candidate's number in the parent program, or SETTLED

cdef enum:
    NO_LINK = -1
    SETTLED = -1  # a member that the parent keeps anyway, and that is here for its choice of link

ctypedef vector[uint8_t] Flags


cdef inline int add_candidate(Program& program, int64_t score) except -1 nogil:
    """Append a candidate that owns the links pushed since the last one."""
    cdef Candidate candidate
    candidate.score = score
    candidate.first_link = 0 if program.candidates.empty() else program.candidates.back().end_link
    candidate.end_link = program.links.size()
    program.candidates.push_back(candidate)
    return 0


cdef inline int copy_program(const Program& program, Program& copy) except -1 nogil:
    copy.candidates.copy_from(program.candidates)
    copy.links.copy_from(program.links)
    return 0


cdef inline Link best_link(const Program& program, const Flags& kept, int32_t candidate) noexcept nogil:
    """The best link to a kept antecedent, the nearest on ties."""
    cdef Link link, best = Link(score=0, antecedent=NO_LINK)
    cdef int32_t index
    for index in range(program.candidates[candidate].first_link, program.candidates[candidate].end_link):
        link = program.links[index]
        if kept[link.antecedent] and (
            link.score > best.score or (link.score == best.score and link.antecedent > best.antecedent)
        ):
            best = link
    return best


cdef inline int64_t objective(const Program& program, const Flags& kept) noexcept nogil:
    cdef int64_t total = 0
    cdef int32_t candidate
    for candidate in range(<int32_t>kept.size()):
        if kept[candidate]:
            total += program.candidates[candidate].score + best_link(program, kept, candidate).score
    return total


cdef inline void copy_to_parent(const Group& group, const Flags& kept, Flags& parent_kept) noexcept nogil:
    cdef size_t index
    for index in range(kept.size()):
        if group.members[index] != SETTLED:
            parent_kept[group.members[index]] = kept[index]


cdef inline int32_t find_root(vector[int32_t]& parents, int32_t member) noexcept nogil:
    while parents[member] != member:
        parents[member] = parents[parents[member]]
        member = parents[member]
    return member


cdef inline int32_t unite(vector[int32_t]& parents, int32_t one, int32_t other) noexcept nogil:
    """Join two disjoint sets. The root of a set is its first member."""
    one, other = find_root(parents, one), find_root(parents, other)
    parents[max(one, other)] = min(one, other)
    return min(one, other)
