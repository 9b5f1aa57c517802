"""Linear passes over the joint program: settle what needs no search, and tidy a solution."""
from libc.stdint cimport int32_t, int64_t, uint8_t

from .program cimport NO_LINK, SETTLED, Candidate, Link, add_candidate, best_link, copy_program, find_root, unite


cdef enum:
    MAX_PASSES = 8  # later passes settle little, and a limit keeps the cost linear

cdef enum Status:
    OPEN = 0
    KEPT
    DROPPED

cdef struct Worth:  # what later candidates gain when this one is kept
    int64_t at_most
    int64_t at_least


cdef int32_t drop_hopeless(Program& program, Flags& status, vector[Worth]& worth) noexcept nogil:
    """From right to left, bound each candidate's worth, and drop what that cannot pay for."""
    cdef int32_t position, index, end, n_dropped = 0
    cdef int64_t runner_up, shortfall
    cdef Candidate* candidate
    cdef Link link, best
    for position in reversed(range(<int32_t>status.size())):
        if status[position] == DROPPED:
            continue
        candidate = &program.candidates[position]
        shortfall = max(0, -candidate.score - worth[position].at_most)
        best, runner_up, end = Link(score=0, antecedent=NO_LINK), 0, candidate.first_link
        for index in range(candidate.first_link, candidate.end_link):
            link = program.links[index]
            if link.score > shortfall:
                program.links[end] = link
                end += 1
                worth[link.antecedent].at_most += link.score - shortfall
                runner_up = max(runner_up, min(link.score, best.score))
                if link.score > best.score:
                    best = link
        candidate.end_link = end
        if best.antecedent != NO_LINK:
            runner_up = max(runner_up, -candidate.score - worth[position].at_least)
            worth[best.antecedent].at_least += max(0, best.score - runner_up)
        elif status[position] == OPEN and candidate.score + worth[position].at_most <= 0:
            status[position] = DROPPED
            n_dropped += 1
    return n_dropped


cdef int32_t keep_certain(Program& program, Flags& status, const vector[Worth]& worth) noexcept nogil:
    """From left to right, fold links to kept antecedents into head scores, and keep what then pays."""
    cdef int32_t position, index, end, n_kept = 0
    cdef int64_t assured
    cdef Candidate* candidate
    cdef Link link
    for position in range(<int32_t>status.size()):
        candidate = &program.candidates[position]
        assured, end = 0, candidate.first_link
        for index in range(candidate.first_link, candidate.end_link):
            if status[program.links[index].antecedent] == KEPT:
                assured = max(assured, program.links[index].score)
        for index in range(candidate.first_link, candidate.end_link):
            link = program.links[index]
            if link.score > assured and status[link.antecedent] == OPEN:
                program.links[end] = Link(score=link.score - assured, antecedent=link.antecedent)
                end += 1
        candidate.end_link = end
        if status[position] == OPEN:
            candidate.score += assured
            if candidate.score + worth[position].at_least > 0:
                status[position] = KEPT
                candidate.score = 0  # only its choice of link remains
                n_kept += 1
    return n_kept


cdef int split(const Program& program, const Flags& status, vector[Group]& groups) except -1 nogil:
    cdef int32_t position, index, root, size = status.size()
    cdef vector[int32_t] parents, group_of, place
    cdef Candidate candidate
    cdef Group* group
    cdef Link link
    parents.resize(size)
    group_of.resize(size)
    place.resize(size)
    for position in range(size):
        parents[position] = position
        for index in range(program.candidates[position].first_link, program.candidates[position].end_link):
            unite(parents, position, program.links[index].antecedent)
    for position in range(size):
        candidate = program.candidates[position]
        if status[position] != OPEN and candidate.first_link == candidate.end_link:
            continue
        root = find_root(parents, position)
        if root == position:
            group_of[root] = groups.size()
            groups.resize(groups.size() + 1)
        group = &groups[group_of[root]]
        place[position] = group.members.size()
        group.members.push_back(position if status[position] == OPEN else <int32_t>SETTLED)
        for index in range(candidate.first_link, candidate.end_link):
            link = program.links[index]
            group.program.links.push_back(Link(score=link.score, antecedent=place[link.antecedent]))
        add_candidate(group.program, candidate.score)
    return 0


cdef int reduce_to_groups(const Program& whole, Flags& kept, vector[Group]& groups) except -1 nogil:
    """Mark the candidates that are surely kept, and cut the undecided ones into independent groups."""
    cdef int32_t _, position, n_settled, size = whole.candidates.size(), n_open = size
    cdef Program program
    cdef vector[Worth] worth
    cdef Flags status
    copy_program(whole, program)
    status.assign(size, <uint8_t>OPEN)
    for _ in range(MAX_PASSES):
        worth.assign(size, Worth(at_most=0, at_least=0))
        n_settled = drop_hopeless(program, status, worth)
        n_settled += keep_certain(program, status, worth)
        n_open -= n_settled
        if not n_settled or not n_open:
            break
    kept.resize(size)
    for position in range(size):
        kept[position] = status[position] == KEPT
    groups.clear()
    return split(program, status, groups) if n_open else 0


cdef int drop_idle_branches(const Program& program, Flags& kept) except -1 nogil:
    """Drop each candidate that adds nothing together with all that hang on it."""
    cdef int32_t position, size = kept.size()
    cdef vector[int64_t] totals
    cdef vector[int32_t] antecedents
    cdef Link link
    totals.assign(size, 0)
    antecedents.assign(size, <int32_t>NO_LINK)
    for position in reversed(range(size)):
        if kept[position]:
            link = best_link(program, kept, position)
            antecedents[position] = link.antecedent
            totals[position] += program.candidates[position].score + link.score
            if totals[position] <= 0:
                kept[position] = False
            elif link.antecedent != NO_LINK:
                totals[link.antecedent] += totals[position]
    for position in range(size):
        if antecedents[position] != NO_LINK and not kept[antecedents[position]]:
            kept[position] = False
    return 0


cdef int drop_replaceable(const Program& program, Flags& kept) except -1 nogil:
    """Drop each candidate whose dependants do as well with their next best links. Return how many."""
    cdef int32_t position, dependant, following, n_dropped = 0, size = kept.size()
    cdef vector[int32_t] first_dependant, next_dependant
    cdef vector[Link] chosen
    cdef int64_t gain
    first_dependant.assign(size, <int32_t>NO_LINK)
    next_dependant.assign(size, <int32_t>NO_LINK)
    chosen.resize(size)
    for position in reversed(range(size)):
        if not kept[position]:
            continue
        gain = program.candidates[position].score + best_link(program, kept, position).score
        kept[position] = False
        dependant = first_dependant[position]
        while dependant != NO_LINK and gain <= 0:
            gain += chosen[dependant].score - best_link(program, kept, dependant).score
            dependant = next_dependant[dependant]
        kept[position] = gain > 0
        n_dropped += gain <= 0
        # Either this candidate or its orphans now join the lists of their antecedents.
        dependant = position if gain > 0 else first_dependant[position]
        while dependant != NO_LINK:
            following = next_dependant[dependant]
            chosen[dependant] = best_link(program, kept, dependant)
            if chosen[dependant].antecedent != NO_LINK:
                next_dependant[dependant] = first_dependant[chosen[dependant].antecedent]
                first_dependant[chosen[dependant].antecedent] = dependant
            dependant = following
    return n_dropped


cdef int tidy(const Program& program, Flags& kept) except -1 nogil:
    """Drop what adds nothing. The objective never falls, and most tied solutions become the same one."""
    cdef int32_t _
    for _ in range(MAX_PASSES):
        drop_idle_branches(program, kept)
        if not drop_replaceable(program, kept):
            break
    return 0
