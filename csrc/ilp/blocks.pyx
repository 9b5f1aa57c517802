"""Solves a group that is too tangled for one sweep, by Lagrangian relaxation and exact repair.

A candidate may link to any antecedent, kept or not, but pays it whatever the link scores above the
candidate's `level`. For any levels, the candidates' separate choices then bound the optimum from above.
Good levels make the bound tight nearly everywhere. Where it is not, the candidates involved merge into a
block, inside which links are exact again. Once no slack is left, the solution is proven optimal.
"""
from libc.stdint cimport int32_t

from ..base.vector cimport vector
from .program cimport Candidate, Group, Link, add_candidate, best_link, copy_to_parent, find_root, objective, unite
from .reduce cimport reduce_to_groups, tidy
from .sweep cimport sweep


cdef enum:
    ATTEMPTS = 3
    FIRST_PASSES = 12  # over the levels
    FIRST_MAX_STATES = 64
    GROWTH = 4  # of both, from one attempt to the next
    LINKS_PER_NODE = 2  # reading this many links counts as one node

cdef struct Account:
    int64_t level
    int64_t income  # from later candidates
    int64_t balance  # head score + income + best link after paying

cdef struct Blocks:
    vector[int32_t] parents  # disjoint sets of candidates
    Flags changed  # by root: merged since it was last solved
    Flags abandoned  # by root: too hard, so it merges no further


cdef inline int64_t payment(Link link, const Account& payer) noexcept nogil:
    return max(0, link.score - payer.level)


cdef int open_accounts(const Program& program, vector[Account]& accounts) except -1 nogil:
    """Start with levels at which nobody pays."""
    cdef Candidate candidate
    cdef int64_t level
    cdef int32_t position, index
    for position in range(<int32_t>program.candidates.size()):
        candidate, level = program.candidates[position], 0
        for index in range(candidate.first_link, candidate.end_link):
            level = max(level, program.links[index].score)
        accounts.push_back(Account(level=level, income=0, balance=candidate.score + level))
    return 0


cdef void adjust_levels(const Program& program, vector[Account]& accounts) noexcept nogil:
    """One pass of coordinate descent on the bound.

    Any level between a candidate's best and second-best option is a minimum. The middle leaves a margin
    on both sides, which keeps the descent from stalling.
    """
    cdef int64_t own, best, second, option, top_score, change
    cdef int32_t position, index
    cdef Candidate candidate
    cdef Account* account
    cdef Account old
    cdef Link link
    for position in reversed(range(<int32_t>accounts.size())):
        candidate, account = program.candidates[position], &accounts[position]
        old = account[0]
        own = candidate.score + account.income
        best, second, top_score = max(0, -own), min(0, -own), 0  # staying unlinked, or being dropped
        for index in range(candidate.first_link, candidate.end_link):
            link = program.links[index]
            option = link.score + min(0, accounts[link.antecedent].balance - payment(link, old))
            second = max(second, min(option, best))
            best = max(best, option)
            top_score = max(top_score, link.score)
        account.level = min(max(0, (best + second) // 2), top_score)
        account.balance = own + account.level
        if account.level != old.level:
            for index in range(candidate.first_link, candidate.end_link):
                link = program.links[index]
                change = payment(link, account[0]) - payment(link, old)
                accounts[link.antecedent].income += change
                accounts[link.antecedent].balance += change


cdef int merge_at_slack(
    const Program& program, const vector[Account]& accounts, const Flags& kept, Blocks& blocks
) except -1 nogil:
    """Merge the blocks across each link that makes the bound exceed the objective. Return how many."""
    cdef int32_t position, index, own_root, root, n_merges = 0
    cdef int64_t paid, relaxed, actual
    cdef vector[int32_t] roots
    cdef Candidate candidate
    cdef bint at_fault
    cdef Link link
    for position in range(<int32_t>kept.size()):
        roots.push_back(find_root(blocks.parents, position))
    for position in range(<int32_t>kept.size()):
        candidate, own_root = program.candidates[position], roots[position]
        paid = relaxed = actual = 0
        for index in range(candidate.first_link, candidate.end_link):
            link = program.links[index]
            if roots[link.antecedent] != own_root:
                relaxed = max(relaxed, min(link.score, accounts[position].level))
                if kept[link.antecedent]:
                    paid += payment(link, accounts[position])
            elif kept[link.antecedent]:
                relaxed = max(relaxed, link.score)
            if kept[link.antecedent]:
                actual = max(actual, link.score)
        if paid + (relaxed - actual if kept[position] else 0) == 0 or blocks.abandoned[own_root]:
            continue
        for index in range(candidate.first_link, candidate.end_link):
            link = program.links[index]
            root = roots[link.antecedent]
            if paid:  # to an antecedent that it does not use
                at_fault = kept[link.antecedent] and payment(link, accounts[position]) > 0
            else:  # it counts on an antecedent that is dropped
                at_fault = min(link.score, accounts[position].level) == relaxed
            if at_fault and root != own_root and not blocks.abandoned[root]:
                blocks.changed[unite(blocks.parents, own_root, root)] = True
                n_merges += 1
    return n_merges


cdef int cut_changed_blocks(
    const Program& program, const vector[Account]& accounts, Blocks& blocks, vector[Group]& parts
) except -1 nogil:
    """Write each changed block as a program, with the links that cross its border folded into head scores."""
    cdef int32_t position, index, root, size = accounts.size()
    cdef vector[int32_t] part_of, place
    cdef Candidate candidate
    cdef int64_t outside
    cdef Group* part
    cdef Link link
    part_of.resize(size)
    place.resize(size)
    parts.clear()
    for position in range(size):
        root = find_root(blocks.parents, position)
        if not blocks.changed[root]:
            continue
        if root == position:
            part_of[root] = parts.size()
            parts.resize(parts.size() + 1)
        candidate, part, outside = program.candidates[position], &parts[part_of[root]], 0
        place[position] = part.members.size()
        part.members.push_back(position)
        for index in range(candidate.first_link, candidate.end_link):
            link = program.links[index]
            if find_root(blocks.parents, link.antecedent) != root:
                outside = max(outside, min(link.score, accounts[position].level))
        for index in range(candidate.first_link, candidate.end_link):
            link = program.links[index]
            if find_root(blocks.parents, link.antecedent) == root:
                part.program.candidates[place[link.antecedent]].score -= payment(link, accounts[position])
                if link.score > outside:
                    link = Link(score=link.score - outside, antecedent=place[link.antecedent])
                    part.program.links.push_back(link)
        add_candidate(part.program, candidate.score + accounts[position].income + outside)
    blocks.changed.assign(size, 0)
    return 0


cdef int solve_block(
    const Program& block, Flags& kept, size_t max_states, int64_t* nodes_left
) except -1 nogil:
    cdef vector[Group] groups
    cdef Flags group_kept
    cdef size_t index
    reduce_to_groups(block, kept, groups)
    for index in range(groups.size()):
        if not sweep(groups[index].program, group_kept, max_states, nodes_left):
            return 0
        copy_to_parent(groups[index], group_kept, kept)
    return 1


cdef int close_gap(
    const Program& program, const vector[Account]& accounts, Flags& kept, size_t max_states,
    int64_t* nodes_left
) except -1 nogil:
    """Grow and solve blocks until the bound is met. Return whether it was."""
    cdef int32_t position, size = accounts.size()
    cdef vector[Group] parts
    cdef Flags part_kept
    cdef Blocks blocks
    cdef bint proven = True
    cdef size_t index
    blocks.changed.assign(size, 0)
    blocks.abandoned.assign(size, 0)
    kept.resize(size)
    for position in range(size):
        blocks.parents.push_back(position)
        kept[position] = accounts[position].balance > 0
    while nodes_left[0] > 0:
        nodes_left[0] -= size + program.links.size()
        if not merge_at_slack(program, accounts, kept, blocks):
            return proven
        cut_changed_blocks(program, accounts, blocks, parts)
        for index in range(parts.size()):
            if solve_block(parts[index].program, part_kept, max_states, nodes_left):
                copy_to_parent(parts[index], part_kept, kept)
            else:
                blocks.abandoned[parts[index].members[0]] = True
                proven = False
    return 0


cdef int keep_better(const Program& program, Flags& trial, Flags& best) except -1 nogil:
    """Polish a trial solution, and take it if it beats the best so far."""
    cdef int32_t position
    for position in range(<int32_t>trial.size()):
        if program.candidates[position].score + best_link(program, trial, position).score > 0:
            trial[position] = True
    tidy(program, trial)
    if objective(program, trial) > objective(program, best):
        best.swap(trial)
    return 0


cdef int solve_by_blocks(const Program& program, Flags& kept, int64_t nodes_left) except -1 nogil:
    """Set `kept` to the best solution found, and return whether it is proven optimal."""
    cdef int32_t _attempt, _pass, position, size = program.candidates.size(), n_passes = FIRST_PASSES
    cdef size_t max_states = FIRST_MAX_STATES
    cdef vector[Account] accounts
    cdef int64_t gain
    cdef Flags trial
    open_accounts(program, accounts)
    kept.assign(size, 0)
    for _attempt in range(ATTEMPTS):
        for _pass in range(n_passes):
            adjust_levels(program, accounts)
        nodes_left -= n_passes * <int64_t>program.links.size() // LINKS_PER_NODE
        if close_gap(program, accounts, trial, max_states, &nodes_left):
            kept.swap(trial)
            return 1
        keep_better(program, trial, kept)
        for position in range(size):  # a greedy pass that takes income as a forecast
            gain = program.candidates[position].score + best_link(program, trial, position).score
            trial[position] = gain + accounts[position].income > 0
        keep_better(program, trial, kept)
        if nodes_left <= 0:
            break
        n_passes *= GROWTH
        max_states *= GROWTH
    return 0
