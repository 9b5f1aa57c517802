"""Turns links into clusters from left to right, under rules about whole clusters that a link cannot see."""
from libc.stdint cimport int32_t, uint8_t, uint64_t
from libc.string cimport memset
from libcpp.vector cimport vector

from .analysis cimport NONE
from .antecedents cimport Antecedents
from .entities cimport Entity, absorb, clashes, names_person, voice_of
from .features cimport int32_array
from .hashing cimport combine
from .lastseen cimport LastSeen, reserve, see
from .mentions cimport Mention, Mentions


cdef cppclass Partition:
    vector[Entity] entities
    vector[int32_t] clusters  # of each mention; NONE if it is not kept
    vector[int32_t] antecedents
    LastSeen identities


cdef inline bint may_join(Partition* partition, int32_t antecedent, const Mention* mention) noexcept nogil:
    cdef int32_t cluster = partition.clusters[antecedent]
    return cluster != NONE and not clashes(&partition.entities[cluster], mention)


cdef inline uint64_t identity_of(const Mention* mention) noexcept nogil:
    """Mentions with the same one must link: a person's name, or one speaker's "I". 0 is none."""
    if names_person(mention):
        return combine(mention.name_key, mention.title)
    return voice_of(mention)


cdef int32_t best_antecedent(
    Partition* partition, Antecedents shortlists, const int32_t* scores, int32_t anaphor, bint constrained
) noexcept nogil:
    cdef const Mention* mention = &shortlists.found.mentions[anaphor]
    cdef int32_t link, antecedent, best = NONE, best_score = 0
    if constrained and identity_of(mention):
        antecedent = see(&partition.identities, identity_of(mention), anaphor)
        if antecedent != NONE and may_join(partition, antecedent, mention):
            return antecedent
    for link in range(shortlists.bounds[anaphor], shortlists.bounds[anaphor + 1]):
        antecedent = shortlists.antecedents[link]
        if scores[link] > best_score and partition.clusters[antecedent] != NONE:
            if not constrained or may_join(partition, antecedent, mention):
                best, best_score = antecedent, scores[link]
    return best


def form_clusters(
    Antecedents shortlists not None, const int32_t[::1] scores not None, const uint8_t[::1] kept not None,
    bint constrained, bint singletons,
):
    """Each mention's cluster and antecedent, or -1 for none.

    A kept mention takes its best link of positive score that the constraints allow.
    """
    cdef Mentions found = shortlists.found
    cdef Partition partition
    cdef Entity unknown
    cdef int32_t index, antecedent
    if kept.shape[0] != found.count or <size_t>scores.shape[0] != shortlists.antecedents.size():
        raise ValueError("There must be one decision for each mention and one score for each link.")
    cdef const int32_t* link_scores = &scores[0] if scores.shape[0] else NULL
    with nogil:
        memset(&unknown, 0, sizeof(Entity))
        reserve(&partition.identities, found.count)
        partition.clusters.assign(found.count, NONE)
        partition.antecedents.assign(found.count, NONE)
        for index in range(found.count):
            if not kept[index]:
                continue
            antecedent = best_antecedent(&partition, shortlists, link_scores, index, constrained)
            partition.antecedents[index] = antecedent
            if antecedent == NONE:
                partition.clusters[index] = partition.entities.size()
                partition.entities.push_back(unknown)
            else:
                partition.clusters[index] = partition.clusters[antecedent]
            absorb(&partition.entities[partition.clusters[index]], &found.mentions[index])
        for index in range(found.count):
            if kept[index] and not singletons and partition.entities[partition.clusters[index]].size == 1:
                partition.clusters[index] = NONE
    return int32_array(partition.clusters), int32_array(partition.antecedents)
