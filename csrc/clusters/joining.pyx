"""Turns links into clusters from left to right, under rules about whole clusters that a link cannot see."""
from libc.stdint cimport int32_t, uint8_t, uint64_t
from libc.string cimport memset
from libcpp.vector cimport vector

from ..text.analysis cimport NONE
from ..mentions.antecedents cimport Antecedents
from .entities cimport Entity, absorb, are_opposed, clashes, is_only_voice, names_person, voice_of
from ..sparse.entity_features cimport History, Option, add_link, record
from ..linear.features cimport int32_array
from ..base.hashing cimport combine
from ..base.lastseen cimport LastSeen, reserve, see
from ..base.log_odds cimport IMPOSSIBLE, log_sum
from ..mentions.mentions cimport KIND_NAME, Mention, Mentions
from ..sparse.ranker cimport Choice, EntityRanker, Trace
from .reasons cimport BY_NAME, BY_QUOTATION, BY_SCORE, BY_SPEAKER


cdef enum:
    UNSETTLED = -2

cdef cppclass Partition:
    const Mention* mentions
    vector[uint8_t] kept
    vector[Entity] entities
    vector[History] histories
    vector[int32_t] clusters  # of each mention; NONE if it is not kept
    vector[int32_t] antecedents
    vector[int32_t] reasons
    vector[int32_t] odds  # of each link that a ranker chose
    vector[Option] options  # of the mention in hand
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
            partition.reasons[anaphor] = BY_NAME if mention.kind == KIND_NAME else BY_SPEAKER
            return antecedent
    elif reporter != NONE:
        partition.reasons[anaphor] = BY_QUOTATION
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


cdef int list_options(
    Partition* partition, Antecedents shortlists, const int32_t* scores, int32_t anaphor, bint constrained
) except -1 nogil:
    """Gather the mention's links by the cluster that each leads to."""
    cdef int32_t link, antecedent, cluster
    cdef size_t place
    cdef Option* option
    partition.options.clear()
    for link in range(shortlists.bounds[anaphor], shortlists.bounds[anaphor + 1]):
        antecedent = shortlists.antecedents[link]
        cluster = cluster_of(partition, antecedent)
        if cluster == NONE or (constrained and not may_join(partition, antecedent, anaphor)):
            continue
        place = 0
        while place < partition.options.size() and partition.options[place].cluster != cluster:
            place += 1
        if place == partition.options.size():
            partition.options.push_back(Option(cluster, antecedent, scores[link], IMPOSSIBLE, 0, 0))
        option = &partition.options[place]
        if scores[link] > option.best:
            option.antecedent, option.best = antecedent, scores[link]
        option.mass = log_sum(option.mass, scores[link])
        add_link(shortlists.found, option, antecedent, anaphor)
    return 0


cdef int attach(Partition* partition, int32_t anaphor, int32_t antecedent) except -1 nogil:
    cdef Entity unknown
    cdef History blank
    cdef int32_t cluster = partition.entities.size(), quoted = partition.first_quoted[anaphor]
    if antecedent == NONE:
        memset(&unknown, 0, sizeof(Entity))
        partition.entities.push_back(unknown)
        memset(&blank, 0, sizeof(History))
        partition.histories.push_back(blank)
        partition.merged_into.push_back(cluster)
    else:
        cluster = cluster_of(partition, antecedent)
    partition.clusters[anaphor], partition.antecedents[anaphor] = cluster, antecedent
    absorb(&partition.entities[cluster], &partition.mentions[anaphor])
    record(&partition.histories[cluster], partition.mentions, anaphor)
    if quoted != NONE and is_only_voice(&partition.entities[cluster_of(partition, quoted)]):
        if cluster_of(partition, quoted) != cluster:
            partition.entities[cluster].size += partition.entities[cluster_of(partition, quoted)].size
            partition.merged_into[cluster_of(partition, quoted)] = cluster
            partition.antecedents[quoted] = anaphor
    return 0


def form_clusters(
    Antecedents shortlists not None, const int32_t[::1] scores not None, const uint8_t[::1] kept not None,
    bint constrained, bint singletons, EntityRanker ranker=None, const int32_t[::1] head_scores=None,
    Trace trace=None,
):
    """Each mention's cluster and antecedent (or -1 for none), its link's `Reason`, and the ranker's odds for it.

    A kept mention takes its best link of positive score that the constraints allow, or else the cluster that
    the ranker prefers. Only the antecedent of a quoted "I" may come after it.
    """
    cdef Mentions found = shortlists.found
    cdef Partition partition
    cdef Choice choice
    cdef int32_t index, antecedent
    if kept.shape[0] != found.count or <size_t>scores.shape[0] != shortlists.antecedents.size():
        raise ValueError("There must be one decision for each mention and one score for each link.")
    if ranker is not None and (head_scores is None or head_scores.shape[0] != found.count):
        raise ValueError("A ranker needs one head score for each mention.")
    cdef const int32_t* link_scores = &scores[0] if scores.shape[0] else NULL
    partition.mentions = found.mentions.data()
    with nogil:
        reserve(&partition.identities, found.count)
        partition.clusters.assign(found.count, NONE)
        partition.antecedents.assign(found.count, NONE)
        partition.reasons.assign(found.count, BY_SCORE)
        partition.odds.assign(found.count, IMPOSSIBLE)
        partition.first_quoted.assign(found.count, NONE)
        partition.kept.assign(found.count, False)
        for index in range(found.count):
            partition.kept[index] |= kept[index]
            if kept[index] and constrained and found.mentions[index].reporter != NONE:
                partition.kept[found.mentions[index].reporter] = True  # the rule gives it a link that no score shows
        for index in range(found.count):
            if partition.kept[index]:
                antecedent = required_antecedent(&partition, index) if constrained else <int32_t>UNSETTLED
                if antecedent == UNSETTLED and ranker is None:
                    antecedent = best_antecedent(&partition, shortlists, link_scores, index, constrained)
                elif antecedent == UNSETTLED:
                    list_options(&partition, shortlists, link_scores, index, constrained)
                    ranker.choose(
                        found, &head_scores[0], partition.histories.data(), partition.options, index, trace, &choice
                    )
                    antecedent, partition.odds[index] = choice.antecedent, choice.odds
                attach(&partition, index, antecedent)
        for index in range(found.count):
            partition.clusters[index] = cluster_of(&partition, index)
            if partition.kept[index] and not singletons and partition.entities[partition.clusters[index]].size == 1:
                partition.clusters[index] = NONE
    return (
        int32_array(partition.clusters), int32_array(partition.antecedents), int32_array(partition.reasons),
        int32_array(partition.odds),
    )
