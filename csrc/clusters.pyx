"""Turns links into clusters from left to right, under rules about whole clusters that a link cannot see."""
from libc.stdint cimport int32_t, uint8_t, uint64_t
from libc.string cimport memset
from libcpp.vector cimport vector

from .analysis cimport NONE
from .antecedents cimport Antecedents
from .entities cimport Entity, absorb, are_opposed, clashes, is_only_voice, names_person, voice_of
from .features cimport int32_array
from .hashing cimport combine
from .lastseen cimport LastSeen, reserve, see
from .mentions cimport Mention, Mentions


cdef enum:
    UNSETTLED = -2

cdef cppclass Partition:
    const Mention* mentions
    const uint8_t* kept
    vector[Entity] entities
    vector[int32_t] clusters  # of each mention; NONE if it is not kept
    vector[int32_t] antecedents
    vector[int32_t] first_quoted  # for a mention that reports a quotation before it, the first "I" there
    vector[int32_t] merged_into  # of each cluster; itself unless it was such an "I"
    LastSeen identities


cdef inline int32_t cluster_of(Partition* partition, int32_t mention) noexcept nogil:
    cdef int32_t cluster = partition.clusters[mention]
    while cluster != NONE and partition.merged_into[cluster] != cluster:
        cluster = partition.merged_into[cluster]
    return cluster


cdef inline bint may_join(Partition* partition, int32_t antecedent, int32_t anaphor) noexcept nogil:
    cdef const Mention* mention = &partition.mentions[anaphor]
    cdef int32_t cluster = cluster_of(partition, antecedent), quoted = partition.first_quoted[anaphor]
    if cluster == NONE or (quoted != NONE and cluster == cluster_of(partition, quoted)):
        return False  # a reporter gets its own "I" in any case, so its link should reach further back
    return not (clashes(&partition.entities[cluster], mention) or are_opposed(&partition.mentions[antecedent], mention))


cdef inline uint64_t identity_of(const Mention* mention) noexcept nogil:
    """Mentions with the same one must link: a person's name, or one speaker's "I". 0 is none."""
    if names_person(mention):
        return combine(mention.name_key, mention.title)
    return voice_of(mention)


cdef int32_t required_antecedent(Partition* partition, int32_t anaphor) noexcept nogil:
    """The antecedent that a rule settles, which may be NONE; or else UNSETTLED."""
    cdef const Mention* mention = &partition.mentions[anaphor]
    cdef int32_t antecedent, reporter = mention.reporter
    if identity_of(mention):
        antecedent = see(&partition.identities, identity_of(mention), anaphor)
        if antecedent != NONE and may_join(partition, antecedent, anaphor):
            return antecedent
    elif reporter != NONE and partition.kept[reporter]:
        if reporter < anaphor:
            return reporter
        antecedent = partition.first_quoted[reporter]
        if antecedent == NONE:
            partition.first_quoted[reporter] = anaphor
        return antecedent
    return UNSETTLED


cdef int32_t best_antecedent(
    Partition* partition, Antecedents shortlists, const int32_t* scores, int32_t anaphor, bint constrained
) noexcept nogil:
    cdef int32_t link, antecedent, best = NONE, best_score = 0
    for link in range(shortlists.bounds[anaphor], shortlists.bounds[anaphor + 1]):
        antecedent = shortlists.antecedents[link]
        if scores[link] > best_score and partition.clusters[antecedent] != NONE:
            if not constrained or may_join(partition, antecedent, anaphor):
                best, best_score = antecedent, scores[link]
    return best


cdef int attach(Partition* partition, int32_t anaphor, int32_t antecedent) except -1 nogil:
    cdef Entity unknown
    cdef int32_t cluster = partition.entities.size(), quoted = partition.first_quoted[anaphor]
    if antecedent == NONE:
        memset(&unknown, 0, sizeof(Entity))
        partition.entities.push_back(unknown)
        partition.merged_into.push_back(cluster)
    else:
        cluster = cluster_of(partition, antecedent)
    partition.clusters[anaphor], partition.antecedents[anaphor] = cluster, antecedent
    absorb(&partition.entities[cluster], &partition.mentions[anaphor])
    if quoted != NONE and is_only_voice(&partition.entities[cluster_of(partition, quoted)]):
        if cluster_of(partition, quoted) != cluster:
            partition.entities[cluster].size += partition.entities[cluster_of(partition, quoted)].size
            partition.merged_into[cluster_of(partition, quoted)] = cluster
            partition.antecedents[quoted] = anaphor
    return 0


def form_clusters(
    Antecedents shortlists not None, const int32_t[::1] scores not None, const uint8_t[::1] kept not None,
    bint constrained, bint singletons,
):
    """Each mention's cluster and antecedent, or -1 for none.

    A kept mention takes its best link of positive score that the constraints allow. Only the
    antecedent of a quoted "I" may come after it.
    """
    cdef Mentions found = shortlists.found
    cdef Partition partition
    cdef int32_t index, antecedent
    if kept.shape[0] != found.count or <size_t>scores.shape[0] != shortlists.antecedents.size():
        raise ValueError("There must be one decision for each mention and one score for each link.")
    cdef const int32_t* link_scores = &scores[0] if scores.shape[0] else NULL
    partition.mentions, partition.kept = found.mentions.data(), &kept[0] if found.count else NULL
    with nogil:
        reserve(&partition.identities, found.count)
        partition.clusters.assign(found.count, NONE)
        partition.antecedents.assign(found.count, NONE)
        partition.first_quoted.assign(found.count, NONE)
        for index in range(found.count):
            if kept[index]:
                antecedent = required_antecedent(&partition, index) if constrained else <int32_t>UNSETTLED
                if antecedent == UNSETTLED:
                    antecedent = best_antecedent(&partition, shortlists, link_scores, index, constrained)
                attach(&partition, index, antecedent)
        for index in range(found.count):
            partition.clusters[index] = cluster_of(&partition, index)
            if kept[index] and not singletons and partition.entities[partition.clusters[index]].size == 1:
                partition.clusters[index] = NONE
    return int32_array(partition.clusters), int32_array(partition.antecedents)
