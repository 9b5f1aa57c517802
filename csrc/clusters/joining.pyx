"""Turns links into clusters from left to right, under rules about whole clusters that a link cannot see."""
from libc.stdint cimport uint64_t
from libc.string cimport memset

from ..base.doc cimport NONE
from ..base.hashing cimport combine
from ..base.lastseen cimport LastSeen, reserve, see
from ..base.log_odds cimport IMPOSSIBLE, ONE, log_sum
from ..linear.features cimport int32_array
from ..mentions.candidates cimport KIND_NAME, TO_ADDRESSEE, TO_EXPANSION, TO_SPEAKER, Traits, checked, checked_links
from ..mentions.ranking cimport Choice, Option
from .entities cimport Entity, absorb, are_opposed, clashes, is_only_voice, names_person, voice_of
from .reasons cimport BY_NAME, BY_QUOTATION, BY_SCORE, BY_SPEAKER


cdef enum:
    UNSETTLED = -2

cdef cppclass Partition(Joined):
    const Traits* mentions
    Links links
    bint constrained
    vector[uint8_t] kept
    vector[Entity] entities
    vector[Option] options  # of the mention in hand
    vector[int32_t] first_quoted  # for a mention that reports a quotation before it, the first "I" there
    vector[int32_t] merged_into  # of each cluster; itself unless it was such an "I"
    LastSeen identities


cdef inline int32_t cluster_of(Partition* partition, int32_t mention) noexcept nogil:
    cdef int32_t cluster = partition.clusters[mention]
    while cluster != NONE and partition.merged_into[cluster] != cluster:
        cluster = partition.merged_into[cluster]
    return cluster


cdef inline bint stays_joined(Partition* partition, int32_t antecedent, int32_t anaphor) noexcept nogil:
    cdef const Traits* mention = &partition.mentions[anaphor]
    cdef int32_t cluster = cluster_of(partition, antecedent), quoted = partition.first_quoted[anaphor]
    if cluster == NONE or (quoted != NONE and cluster == cluster_of(partition, quoted)):
        return False  # a reporter gets its own "I" in any case, so its link should reach further back
    return not (clashes(&partition.entities[cluster], mention) or are_opposed(&partition.mentions[antecedent], mention))


cdef inline bint may_join(Partition* partition, int32_t antecedent, int32_t anaphor) noexcept nogil:
    """These further rules rest on guesses at the speakers, so they must not cut a name's own chain."""
    cdef const Traits* mention = &partition.mentions[anaphor]
    cdef int32_t cluster = cluster_of(partition, antecedent)
    if not stays_joined(partition, antecedent, anaphor) or partition.entities[cluster].awaited > anaphor:
        return False
    return not (mention.apart_from and cluster == cluster_of(partition, mention.apart_from - 1))


cdef inline uint64_t identity_of(const Traits* mention) noexcept nogil:
    """Mentions with the same one must link: a name, or one speaker's "I". 0 is none."""
    if not mention.party and (names_person(mention) or mention.is_bare_name):
        return combine(mention.name_key, mention.title)
    return voice_of(mention)


cdef int32_t required_antecedent(Partition* partition, int32_t anaphor) noexcept nogil:
    """The antecedent that a rule settles, which may be NONE; or else UNSETTLED."""
    cdef const Traits* mention = &partition.mentions[anaphor]
    cdef int32_t antecedent, other = mention.same_as
    cdef bint is_by_name = mention.tie not in (TO_SPEAKER, TO_ADDRESSEE)
    if identity_of(mention):
        antecedent = see(&partition.identities, identity_of(mention), anaphor)
        if antecedent != NONE and is_by_name and NONE < other < anaphor:
            if partition.entities[cluster_of(partition, antecedent)].size == 1:  # as "(WHO)" is
                antecedent = NONE
        if antecedent != NONE and stays_joined(partition, antecedent, anaphor):
            partition.reasons[anaphor] = BY_NAME if mention.kind == KIND_NAME or mention.is_bare_name else BY_SPEAKER
            return antecedent
    if other != NONE and (is_by_name or not identity_of(mention)):
        partition.reasons[anaphor] = BY_NAME if is_by_name else BY_QUOTATION
        if other < anaphor and mention.side and partition.entities[cluster_of(partition, other)].is_one_person:
            partition.reasons[anaphor] = BY_SCORE
            return UNSETTLED  # a name such as "Traddles" was taken for a plural, but "we" is not one person
        if other < anaphor:
            return other
        antecedent = partition.first_quoted[other]
        if antecedent == NONE:
            partition.first_quoted[other] = anaphor
        return antecedent
    return UNSETTLED


cdef int32_t best_antecedent(Partition* partition, int32_t anaphor) noexcept nogil:
    cdef Links links = partition.links
    cdef int32_t link, antecedent, best = NONE, best_score = 0
    for link in range(links.bounds[anaphor], links.bounds[anaphor + 1]):
        antecedent = links.antecedents[link]
        if links.scores[link] > best_score and partition.clusters[antecedent] != NONE:
            if not partition.constrained or may_join(partition, antecedent, anaphor):
                best, best_score = antecedent, links.scores[link]
    return best


cdef int list_options(Partition* partition, Ranking ranking, int32_t anaphor) except -1 nogil:
    """Gather the mention's links by the cluster that each leads to."""
    cdef Links links = partition.links
    cdef int32_t link, antecedent, cluster
    cdef size_t place
    cdef Option* option
    partition.options.clear()
    for link in range(links.bounds[anaphor], links.bounds[anaphor + 1]):
        antecedent = links.antecedents[link]
        cluster = cluster_of(partition, antecedent)
        if cluster == NONE or (partition.constrained and not may_join(partition, antecedent, anaphor)):
            continue
        place = 0
        while place < partition.options.size() and partition.options[place].cluster != cluster:
            place += 1
        if place == partition.options.size():
            partition.options.push_back(Option(cluster, antecedent, links.scores[link], IMPOSSIBLE, 0, 0))
        option = &partition.options[place]
        if links.scores[link] > option.best:
            option.antecedent, option.best = antecedent, links.scores[link]
        option.mass = log_sum(option.mass, links.scores[link])
        option.n_links += 1
        ranking.note_link(option, antecedent, anaphor)
    return 0


cdef int attach(Partition* partition, Ranking ranking, int32_t anaphor, int32_t antecedent) except -1 nogil:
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
    if ranking is not None:
        ranking.note_mention(cluster, anaphor)
    if quoted != NONE and is_only_voice(&partition.entities[cluster_of(partition, quoted)]):
        if cluster_of(partition, quoted) != cluster:
            partition.entities[cluster].size += partition.entities[cluster_of(partition, quoted)].size
            partition.merged_into[cluster_of(partition, quoted)] = cluster
            partition.antecedents[quoted] = anaphor
    return 0


cdef inline bint is_settled(const Traits* mention) noexcept nogil:
    """Whether the encoder's rules about speakers say who it is, and so that it is a mention."""
    return mention.party or mention.is_bare_name and mention.kind != KIND_NAME or mention.same_as != NONE and (
        mention.utterance or mention.kind == KIND_NAME or mention.tie == TO_EXPANSION
    )


cdef inline bint is_lone(const Entity* entity) noexcept nogil:
    return entity.size == 1 and not entity.stands_alone


cdef int weigh(
    const int32_t* scores, size_t count, int64_t offset, int64_t scale, vector[int32_t]& values
) except -1 nogil:
    """`(scores + offset) * scale`, rounded down."""
    cdef size_t index
    cdef int64_t product
    values.resize(count)
    for index in range(count):
        product = (scores[index] + offset) * scale
        values[index] = <int32_t>((product - (product < 0) * (ONE - 1)) // ONE)
    return 0


cdef int join(
    Candidates found, Links links, const uint8_t* kept, bint constrained, bint singletons, Ranking ranking,
    Joined* joined,
) except -1 nogil:
    """A kept mention takes its best link of positive score that the constraints allow, or else the cluster that
    the ranking prefers. Only the antecedent of a quoted "I" may come after it."""
    cdef Partition partition
    cdef Choice choice
    cdef int32_t index, antecedent
    partition.mentions, partition.links, partition.constrained = found.traits.data(), links, constrained
    reserve(&partition.identities, found.count)
    partition.clusters.assign(found.count, NONE)
    partition.antecedents.assign(found.count, NONE)
    partition.reasons.assign(found.count, BY_SCORE)
    partition.odds.assign(found.count, IMPOSSIBLE)
    partition.first_quoted.assign(found.count, NONE)
    partition.kept.assign(found.count, False)
    for index in range(found.count):
        if kept[index] or constrained and is_settled(&found.traits[index]):
            partition.kept[index] = True
        if partition.kept[index] and constrained and found.traits[index].same_as != NONE:
            partition.kept[found.traits[index].same_as] = True  # the rule gives it a link that no score shows
    for index in range(found.count):
        if partition.kept[index]:
            antecedent = required_antecedent(&partition, index) if constrained else <int32_t>UNSETTLED
            if antecedent == UNSETTLED and ranking is None:
                antecedent = best_antecedent(&partition, index)
            elif antecedent == UNSETTLED:
                list_options(&partition, ranking, index)
                ranking.choose(partition.options, index, &choice)
                antecedent, partition.odds[index] = choice.antecedent, choice.odds
            attach(&partition, ranking, index, antecedent)
    for index in range(found.count):
        partition.clusters[index] = cluster_of(&partition, index)
        if partition.kept[index] and not singletons and is_lone(&partition.entities[partition.clusters[index]]):
            partition.clusters[index] = NONE
    joined.clusters.swap(partition.clusters)
    joined.antecedents.swap(partition.antecedents)
    joined.reasons.swap(partition.reasons)
    joined.odds.swap(partition.odds)
    return 0


def weighed(scores, int64_t offset, int64_t scale):
    cdef vector[int32_t] values
    weigh(checked(scores, len(scores)), len(scores), offset, scale, values)
    return int32_array(values)


def form_clusters(scored, const uint8_t[::1] kept not None, bint constrained, bint singletons, Ranking ranking=None):
    """Each mention's cluster and antecedent (or -1 for none), its link's `Reason`, and the ranking's odds for it."""
    cdef Candidates found = <Candidates?>scored.candidates
    cdef Links links = checked_links(scored)
    cdef Joined joined
    if kept.shape[0] != found.count:
        raise ValueError("There must be one decision for each candidate.")
    with nogil:
        join(found, links, &kept[0] if found.count else NULL, constrained, singletons, ranking, &joined)
    return (
        int32_array(joined.clusters), int32_array(joined.antecedents), int32_array(joined.reasons),
        int32_array(joined.odds),
    )
