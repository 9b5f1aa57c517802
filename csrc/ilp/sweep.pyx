"""Exact search for the joint program: dynamic programming from left to right.

All that the past means to the future is the best link it offers each later candidate. A state is those
offers with the score so far. It is dominated when another leads by more than its better offers could win
back, so a chain of any length needs only a few states at a time.
"""
from libc.stdint cimport int32_t
from libcpp.algorithm cimport sort

from ..base.vector cimport vector
from .program cimport Link


cdef enum:
    NONE = -1
    SLOTS_PER_NODE = 16  # copying or comparing this many offers counts as one node

cdef struct Offer:
    int64_t score
    int32_t slot

cdef struct Layout:  # a candidate holds a slot from its first antecedent until its own turn
    int32_t width
    vector[int32_t] slots
    vector[int32_t] offer_bounds  # candidate c makes offers[bounds[c]:bounds[c + 1]]
    vector[Offer] offers

cdef struct State:
    int64_t score
    size_t row  # where its offers start
    int32_t last_kept  # in the trail
    bint keeps  # whether it keeps the current candidate

cdef struct Frontier:
    vector[State] states
    vector[int64_t] offers

cdef struct Step:
    int32_t candidate
    int32_t previous


cdef int lay_out(const Program& program, Layout& layout) except -1 nogil:
    cdef int32_t position, index, size = program.candidates.size()
    cdef vector[int32_t] free_slots, receivers
    cdef int32_t* slot
    cdef Link link
    layout.offer_bounds.assign(size + 2, 0)
    layout.offers.resize(program.links.size())
    receivers.resize(program.links.size())
    for index in range(<int32_t>program.links.size()):
        layout.offer_bounds[program.links[index].antecedent + 2] += 1
    for position in range(size):
        layout.offer_bounds[position + 2] += layout.offer_bounds[position + 1]
    for position in range(size):
        for index in range(program.candidates[position].first_link, program.candidates[position].end_link):
            link = program.links[index]
            layout.offers[layout.offer_bounds[link.antecedent + 1]].score = link.score
            receivers[layout.offer_bounds[link.antecedent + 1]] = position
            layout.offer_bounds[link.antecedent + 1] += 1
    layout.width = 0
    layout.slots.assign(size, <int32_t>NONE)
    for position in range(size):
        if layout.slots[position] != NONE:
            free_slots.push_back(layout.slots[position])
        for index in range(layout.offer_bounds[position], layout.offer_bounds[position + 1]):
            slot = &layout.slots[receivers[index]]
            if slot[0] == NONE and free_slots.empty():
                slot[0] = layout.width
                layout.width += 1
            elif slot[0] == NONE:
                slot[0] = free_slots.back()
                free_slots.pop_back()
            layout.offers[index].slot = slot[0]
    return 0


cdef inline int64_t* add_state(
    Frontier& frontier, State state, int64_t* offers, int32_t width
) except? NULL nogil:
    state.row = frontier.offers.size()
    frontier.states.push_back(state)
    frontier.offers.insert(frontier.offers.end(), offers, offers + width)
    return frontier.offers.data() + state.row


cdef int branch(
    Frontier& before, Frontier& after, const Layout& layout, int32_t position, int64_t head_score
) except -1 nogil:
    """Extend every state by dropping the candidate, by keeping it, or by both."""
    cdef int32_t index, slot = layout.slots[position]
    cdef int32_t first = layout.offer_bounds[position], end = layout.offer_bounds[position + 1]
    cdef int64_t gain, promise
    cdef int64_t* offers
    cdef State state
    after.states.clear()
    after.offers.clear()
    for state in before.states:
        offers = before.offers.data() + state.row
        gain, promise = head_score, 0
        if slot != NONE:
            gain += offers[slot]
            offers[slot] = 0
        for index in range(first, end):
            promise += max(0, layout.offers[index].score - offers[layout.offers[index].slot])
        if gain <= 0:
            state.keeps = False
            add_state(after, state, offers, layout.width)
        if gain + promise > 0:
            state.keeps = True
            state.score += gain
            offers = add_state(after, state, offers, layout.width)
            for index in range(first, end):
                if layout.offers[index].score > offers[layout.offers[index].slot]:
                    offers[layout.offers[index].slot] = layout.offers[index].score
    return 0


cdef bint ranks_before(const State& one, const State& other) noexcept nogil:
    return one.score > other.score or (one.score == other.score and one.row < other.row)


cdef inline bint dominates(
    const Frontier& frontier, const State& leader, const State& state, int32_t width
) noexcept nogil:
    cdef int64_t lead = leader.score - state.score
    cdef int32_t slot
    for slot in range(width):
        lead -= max(0, frontier.offers[state.row + slot] - frontier.offers[leader.row + slot])
        if lead < 0:
            return False
    return True


cdef int64_t prune(Frontier& frontier, int32_t width) except -1 nogil:
    """Leave the undominated states, best first. Return the number of comparisons."""
    cdef size_t index, leader, n_left = 0
    cdef int64_t n_comparisons = 0
    sort(frontier.states.begin(), frontier.states.end(), ranks_before)
    for index in range(frontier.states.size()):
        for leader in range(n_left):
            n_comparisons += 1
            if dominates(frontier, frontier.states[leader], frontier.states[index], width):
                break
        else:
            frontier.states[n_left] = frontier.states[index]
            n_left += 1
    frontier.states.resize(n_left)
    return n_comparisons


cdef int sweep(const Program& program, Flags& kept, size_t max_states, int64_t* nodes_left) except -1 nogil:
    """Set `kept` to an optimum and return 1, or return 0 on running out of states or nodes."""
    cdef int32_t position, step, size = program.candidates.size()
    cdef int64_t n_nodes
    cdef size_t index
    cdef Frontier frontier, extended
    cdef vector[Step] trail
    cdef Layout layout
    lay_out(program, layout)
    frontier.states.push_back(State(score=0, row=0, last_kept=NONE, keeps=False))
    frontier.offers.assign(layout.width, 0)
    for position in range(size):
        branch(frontier, extended, layout, position, program.candidates[position].score)
        frontier.states.swap(extended.states)
        frontier.offers.swap(extended.offers)
        n_nodes = frontier.states.size()
        n_nodes += prune(frontier, layout.width)
        nodes_left[0] -= n_nodes * (1 + layout.width // SLOTS_PER_NODE)
        if nodes_left[0] < 0 or frontier.states.size() > max_states:
            return 0
        for index in range(frontier.states.size()):
            if frontier.states[index].keeps:
                trail.push_back(Step(candidate=position, previous=frontier.states[index].last_kept))
                frontier.states[index].last_kept = trail.size() - 1
    kept.assign(size, 0)
    step = frontier.states[0].last_kept
    while step != NONE:
        kept[trail[step].candidate] = True
        step = trail[step].previous
    return 1
