"""COPA's last step. Negative relations only withhold edges, so "he" and "she" can meet through a third mention."""
from libc.stdint cimport int32_t, uint8_t
from libcpp.algorithm cimport stable_sort

from ..base.doc cimport NONE
from ..base.vector cimport vector
from ..linear.features cimport int32_array
from ..mentions.mentions cimport Mention, Mentions

import numpy as np


cdef struct Link:
    int32_t earlier
    int32_t later
    double weight

# A node of a union-find forest. A root holds the sets, as bits, of what its tree's mentions are known to be.
cdef struct Group:
    int32_t parent
    int32_t size
    uint8_t numbers
    uint8_t genders
    bint sure_of_gender


cdef bint is_stronger(const Link& one, const Link& other) noexcept nogil:
    return one.weight > other.weight


cdef inline uint8_t as_set(int value) noexcept nogil:
    return 1 << value if value else 0


cdef inline bint has_several(uint8_t values) noexcept nogil:
    return values & (values - 1) != 0


cdef int32_t root_of(vector[Group]& groups, int32_t index) noexcept nogil:
    while groups[index].parent != index:
        groups[index].parent = groups[groups[index].parent].parent
        index = groups[index].parent
    return index


cdef void merge_unless_clashing(vector[Group]& groups, int32_t first, int32_t second) noexcept nogil:
    cdef Group merged = Group(
        parent=first, size=groups[first].size + groups[second].size,
        numbers=groups[first].numbers | groups[second].numbers, genders=groups[first].genders | groups[second].genders,
        sure_of_gender=groups[first].sure_of_gender or groups[second].sure_of_gender,
    )
    if first != second and not (has_several(merged.numbers) or (merged.sure_of_gender and has_several(merged.genders))):
        groups[first], groups[second].parent = merged, first


cdef int collect_links(
    const int32_t[::1] parts, const int32_t[::1] bounds, const int32_t[::1] members, const double[::1] weights,
    vector[Link]& links,
) except -1 nogil:
    """Link each member of an edge to the member before it in the same part, the strongest links first."""
    cdef vector[int32_t] last_place = vector[int32_t](parts.shape[0], NONE)
    cdef int32_t edge, place, part
    for edge in range(weights.shape[0]):
        for place in range(bounds[edge], bounds[edge + 1]):
            part = parts[members[place]]
            if last_place[part] >= bounds[edge]:
                links.push_back(Link(members[last_place[part]], members[place], weights[edge]))
            last_place[part] = place
    stable_sort(links.begin(), links.end(), is_stronger)
    return 0


cdef int require_below(values, Py_ssize_t limit) except -1:
    if len(values) and not 0 <= values.min() <= values.max() < limit:
        raise ValueError("A part or member is out of range.")
    return 0


cdef int require_edges(kept, bounds, members, weights) except -1:
    require_below(members, len(kept))
    if bounds[0] != 0 or bounds[len(weights)] != len(members) or (np.diff(bounds) < 0).any():
        raise ValueError("The bounds must rise from 0 to the number of members.")
    opens_edge = np.zeros(len(members) + 1, np.bool_)
    opens_edge[bounds] = True
    if not (kept[members].all() and opens_edge[1:][np.flatnonzero(np.diff(members) <= 0)].all()):
        raise ValueError("An edge's members must be kept mentions, in text order.")
    if not np.isfinite(weights).all():
        raise ValueError("The weights must be finite.")
    return 0


def split_clashes(
    Mentions found not None, const uint8_t[::1] kept not None, const int32_t[::1] parts not None,
    const int32_t[::1] bounds not None, const int32_t[::1] members not None, const double[::1] weights not None,
    bint singletons,
):
    """Each mention's cluster and antecedent, or -1 for none.

    Each part is rebuilt from its strongest links down, without those that would join clashing genders or numbers.
    """
    cdef vector[Group] groups
    cdef vector[Link] links
    cdef vector[int32_t] clusters, antecedents, last_member
    cdef const Mention* mention
    cdef Link link
    cdef int32_t index, root
    if not found.count == kept.shape[0] == parts.shape[0] or bounds.shape[0] != weights.shape[0] + 1:
        raise ValueError("There must be one part for each mention and one weight for each edge.")
    require_below(np.asarray(parts), found.count)
    require_edges(np.asarray(kept), np.asarray(bounds), np.asarray(members), np.asarray(weights))
    with nogil:
        for index in range(found.count):
            mention = &found.mentions[index]
            groups.push_back(Group(index, 1, as_set(mention.number), as_set(mention.gender), mention.sure_of_gender))
        collect_links(parts, bounds, members, weights, links)
        antecedents.assign(found.count, NONE)
        for link in links:
            merge_unless_clashing(groups, root_of(groups, link.earlier), root_of(groups, link.later))
            if antecedents[link.later] == NONE and root_of(groups, link.earlier) == root_of(groups, link.later):
                antecedents[link.later] = link.earlier
        last_member.assign(found.count, NONE)
        for index in range(found.count):
            root = root_of(groups, index)
            if antecedents[index] == NONE:  # it may be in its cluster only through a later mention
                antecedents[index] = last_member[root]
            last_member[root] = index
            clusters.push_back(root if kept[index] and (singletons or groups[root].size > 1) else NONE)
    return int32_array(clusters), int32_array(antecedents)
