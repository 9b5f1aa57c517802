"""The compiled solver of the joint program: reduce, split, then search each group within a node limit."""
cimport cython
from libc.stdint cimport INT32_MAX, int64_t, uint8_t

from ..linear.features cimport int32_array
from ..mentions.candidates cimport checked
from .blocks cimport solve_by_blocks
from .program cimport NO_LINK, Candidate, Link, add_candidate, best_link, copy_program, copy_to_parent, objective
from .reduce cimport reduce_to_groups, tidy
from .sweep cimport sweep

import numpy as np

from fastcoref.errors import UsageError


cdef enum:
    SCALE = 64  # lets the relaxation halve small scores without leaving the integers
    QUICK_STATES = 12  # a group that needs more states than this ...
    QUICK_NODES = 64  # ... or more nodes for each candidate is solved faster by blocks
    SPARE_CANDIDATES = 2000  # a group's node limit counts this many more candidates than it has


@cython.final
cdef class Search:
    """One program and the best solution so far. Each thread needs its own."""

    def __init__(
        self,
        const int32_t[::1] head_scores not None,
        const int32_t[::1] link_bounds not None,
        const int32_t[::1] antecedents not None,
        const int32_t[::1] link_scores not None,
    ):
        cdef Py_ssize_t size = head_scores.shape[0], n_links = antecedents.shape[0]
        cdef int32_t position, index
        if link_bounds.shape[0] != size + 1 or link_scores.shape[0] != n_links or size >= INT32_MAX - 2:
            raise UsageError("Give one more link bound than head scores, and a score for each antecedent.")
        if link_bounds[0] != 0 or link_bounds[size] != n_links:
            raise UsageError(f"The link bounds must run from 0 to the number of links, {n_links}.")
        for position in range(size):
            if not link_bounds[position] <= link_bounds[position + 1] <= n_links:
                raise UsageError(f"The link bounds are out of order at candidate {position}.")
            for index in range(link_bounds[position], link_bounds[position + 1]):
                if not 0 <= antecedents[index] < position:
                    raise UsageError(f"Candidate {position} has a link that does not point back.")
        self.pose(
            checked(head_scores, size), size,
            Links(&link_bounds[0], checked(antecedents, n_links), checked(link_scores, n_links)),
        )

    cdef int pose(self, const int32_t* head_scores, int32_t size, Links links) except -1 nogil:
        cdef int32_t position, index
        self.program.candidates.clear()
        self.program.links.clear()
        self.program.candidates.reserve(size)
        for position in range(size):
            for index in range(links.bounds[position], links.bounds[position + 1]):
                if links.scores[index] > 0:
                    self.program.links.push_back(
                        Link(score=<int64_t>links.scores[index] * SCALE, antecedent=links.antecedents[index])
                    )
            add_candidate(self.program, <int64_t>head_scores[position] * SCALE)
        self.kept.assign(size, 0)
        return 0

    def run(self, int32_t nodes_per_candidate):
        """Solve every group, and return the numbers of those not proven optimal."""
        with nogil:
            self.solve(nodes_per_candidate)
        return [group for group in self.unproven]

    cdef int solve(self, int32_t nodes_per_candidate) except -1 nogil:
        cdef size_t index
        self.groups.clear()
        self.group_solutions.clear()
        self.unproven.clear()
        reduce_to_groups(self.program, self.kept, self.groups)
        self.group_solutions.resize(self.groups.size())
        for index in range(self.groups.size()):
            if not solve_group(self.groups[index].program, self.group_solutions[index], nodes_per_candidate):
                self.unproven.push_back(index)
            copy_to_parent(self.groups[index], self.group_solutions[index], self.kept)
        return 0

    def take_whole(self):
        """Make the whole program group 0, unreduced and unsolved."""
        cdef size_t position
        self.groups.clear()
        self.groups.resize(1)
        copy_program(self.program, self.groups[0].program)
        for position in range(self.kept.size()):
            self.groups[0].members.push_back(position)
        self.kept.assign(self.kept.size(), 0)
        self.group_solutions.resize(1)
        self.group_solutions[0].copy_from(self.kept)

    def group_size(self, size_t group):
        """Its candidates and links together."""
        cdef Program* program = &self.groups.at(group).program
        return program.candidates.size() + program.links.size()

    def export_group(self, size_t group):
        """A group's head scores, and its links as rows of (antecedent, candidate, score)."""
        cdef Program* program = &self.groups.at(group).program
        cdef int32_t position, index
        cdef Candidate candidate
        cdef Link link
        head_scores, links = [], []
        for position in range(<int32_t>program.candidates.size()):
            candidate = program.candidates[position]
            head_scores.append(candidate.score // SCALE)
            for index in range(candidate.first_link, candidate.end_link):
                link = program.links[index]
                links.append((link.antecedent, position, link.score // SCALE))
        return np.array(head_scores, dtype=np.int64), np.array(links, dtype=np.int64).reshape(-1, 3)

    def offer(self, size_t group, kept):
        """Take another solver's solution of a group unless it is worse. Return whether it was taken."""
        cdef Program* program = &self.groups.at(group).program
        cdef Flags offered
        for keeps in kept:
            offered.push_back(<uint8_t>keeps)
        if offered.size() != program.candidates.size():
            raise UsageError(f"The group has {program.candidates.size()} candidates, not {offered.size()}.")
        if objective(program[0], offered) < objective(program[0], self.group_solutions[group]):
            return False
        self.group_solutions[group].copy_from(offered)
        copy_to_parent(self.groups[group], offered, self.kept)
        return True

    def finish(self):
        """Return which candidates are kept, their antecedents and the objective."""
        cdef int32_t position, size = self.kept.size()
        cdef vector[int32_t] antecedents = vector[int32_t](size, NO_LINK)
        cdef int64_t total = 0
        cdef Link link
        with nogil:
            tidy(self.program, self.kept)
            for position in range(size):
                if self.kept[position]:
                    link = best_link(self.program, self.kept, position)
                    antecedents[position] = link.antecedent
                    total += self.program.candidates[position].score + link.score
        kept = np.frombuffer((<char*>self.kept.data())[:size], np.bool_)
        return kept, int32_array(antecedents), total // SCALE


cdef int solve_group(const Program& program, Flags& kept, int64_t nodes_per_candidate) except -1 nogil:
    cdef int64_t size = program.candidates.size()
    cdef int64_t quick_nodes = min(nodes_per_candidate, <int64_t>QUICK_NODES) * size
    if sweep(program, kept, QUICK_STATES, &quick_nodes):
        return 1
    return solve_by_blocks(program, kept, nodes_per_candidate * (size + SPARE_CANDIDATES))
