"""Builds COPA's weighted hyperedges in linear time, from hash chains and windows."""
cimport cython
from libc.stdint cimport int32_t, uint8_t, uint32_t, uint64_t

from ..base.doc cimport NONE
from ..base.hashing cimport combine
from ..base.lastseen cimport LastSeen, reserve, see
from ..base.vector cimport vector
from ..linear.features cimport int32_array
from ..mentions.candidates cimport (
    FORM_BARE_PLURAL, FORM_BARE_SINGULAR, FORM_INDEFINITE, FORM_OTHER, FORM_QUANTIFIED, FORM_THEY, KIND_NAME,
    KIND_NOMINAL, KIND_PRONOUN, ROLE_OBJECT, ROLE_SUBJECT, is_participant,
)
from ..mentions.comparisons cimport AGREE, agreement
from ..mentions.mentions cimport Mention, Mentions
from ..text.lexicon cimport N_SENSES
from .relations cimport (
    ALIAS, DS_PRN, GPE_IS_A, HEAD_MATCH, NPRN_PRN, ORG_IS_A, POSS_PRN, PRONOUN_REACH, REFLEXIVE_PRN, RELATION_COUNT,
    SPEAKER_12_PRN, STR_MATCH_NPRON, STR_MATCH_PRON, W_SPEAK, W_SUBJECT, W_SYNONYM, bit, is_alias,
    is_beside_speech_verb, is_third_person, negative_relations, reporter_of, supports,
)

import numpy as np


cdef enum:
    WINDOW = 48  # mentions that a pair edge may reach back over
    WINDOW_SENTENCES = 4
    MAX_STEPS = 12  # along a hash chain
    MAX_HEAD_MATCHES = 2  # for one anaphor
    MAX_VARIANTS = 16  # of the members of one hyperedge
    MAX_KEYS = 4  # of one mention for one relation
    CONTEXT_COUNT = (<int>FORM_OTHER + 1) * 4

N_CONTEXTS = CONTEXT_COUNT

cdef struct Rules:
    uint32_t relations  # the set in use
    bint indefinite_anaphors
    bint bare_anaphors
    bint one_antecedent  # a third-person pronoun keeps the edges to its strongest antecedent alone
    bint weak_edges  # without them, weak relations join a pronoun to that antecedent and nothing else
    double distance_decay  # for anaphors that are no pronouns

# A hyperedge that may still take members.
cdef cppclass Growing:
    vector[int32_t] members
    vector[int32_t] variants  # one member for each `profile`, so that a newcomer need not meet them all
    bint attested  # the relation holds between some two members


cdef inline int context_of(const Mention* earlier, const Mention* later) noexcept nogil:
    """The column of the weights: the anaphor's form, a subject as antecedent, and a shared gender."""
    return 4 * later.form + 2 * (earlier.role == ROLE_SUBJECT) + (agreement(earlier.gender, later.gender) == AGREE)


cdef inline uint64_t profile(const Mention* mention) noexcept nogil:
    """Mentions with the same one forbid the same mentions of later sentences."""
    cdef uint64_t state = combine(combine(mention.name_key, mention.core_key), mention.extent_key)
    cdef int place
    for place in range(mention.modifiers.count):
        state = combine(state, mention.modifiers.lemmas[place])
    state = combine(state, mention.lemma)
    state = combine(combine(combine(state, mention.gender), mention.sure_of_gender), mention.number)
    state = combine(combine(combine(state, mention.noun_class), mention.form), mention.title)
    return combine(state, mention.speaker if is_participant(mention.form) else 0)


cdef inline bint are_nested(const Mention* earlier, const Mention* later) noexcept nogil:
    return earlier.start <= later.root < earlier.end or later.start <= earlier.root < later.end


@cython.final
cdef class Builder:
    cdef Mentions found
    cdef Rules rules
    cdef const double[:, ::1] table
    cdef vector[int32_t] vertices  # the mentions that may take edges
    cdef vector[uint8_t] in_graph
    cdef vector[uint64_t] profiles
    cdef vector[int32_t] bounds, members, contexts, relations
    cdef vector[double] weights

    cdef inline const Mention* mention(self, int32_t index) noexcept nogil:
        return &self.found.mentions[index]

    cdef inline bint holds(self, int relation, int32_t earlier, int32_t later) noexcept nogil:
        if not self.rules.relations & bit(relation):
            return False
        return supports(relation, self.found.analysis, self.mention(earlier), self.mention(later))

    cdef bint forbids(self, int32_t earlier, int32_t later) noexcept nogil:
        if negative_relations(self.found.analysis, self.mention(earlier), self.mention(later)) & self.rules.relations:
            return True
        return are_nested(self.mention(earlier), self.mention(later))

    cdef bint may_be_anaphor(self, int32_t index) noexcept nogil:
        cdef int form = self.mention(index).form
        if form == FORM_INDEFINITE or form == FORM_QUANTIFIED:
            return self.rules.indefinite_anaphors
        return self.rules.bare_anaphors or (form != FORM_BARE_SINGULAR and form != FORM_BARE_PLURAL)

    cdef inline bint picks_one_antecedent(self, int32_t index) noexcept nogil:
        return self.rules.one_antecedent and is_third_person(self.mention(index))

    cdef inline int32_t gap(self, int32_t earlier, int32_t later) noexcept nogil:
        return self.mention(later).sentence - self.mention(earlier).sentence

    cdef double pair_weight(self, int relation, int32_t earlier, int32_t later) noexcept nogil:
        cdef double decay = 1 if self.mention(later).kind == KIND_PRONOUN else self.rules.distance_decay
        cdef int context = context_of(self.mention(earlier), self.mention(later))
        return self.table[relation, context] / (1 + decay * self.gap(earlier, later))

    cdef int add_edge(self, int relation, const int32_t* members, size_t size, double weight) except -1 nogil:
        cdef size_t position
        for position in range(size):
            self.members.push_back(members[position])
            self.in_graph[members[position]] = True
            self.contexts.push_back(
                context_of(self.mention(members[position - 1]), self.mention(members[position])) if position else NONE
            )
        self.bounds.push_back(self.members.size())
        self.relations.push_back(relation)
        self.weights.push_back(weight)
        return 0

    cdef int add_pair(self, int relation, int32_t earlier, int32_t later) except -1 nogil:
        cdef int32_t[2] pair = [earlier, later]
        return self.add_edge(relation, pair, 2, self.pair_weight(relation, earlier, later))

    cdef int add_grown(self, int relation, const vector[int32_t]& members) except -1 nogil:
        """Its weight is the mean over the pairs that it grew by."""
        cdef double total = 0
        cdef size_t place
        for place in range(1, members.size()):
            total += self.table[relation, context_of(self.mention(members[place - 1]), self.mention(members[place]))]
        return self.add_edge(relation, members.data(), members.size(), total / (members.size() - 1))

    cdef int keys_of(self, int relation, int32_t index, uint64_t* keys) noexcept nogil:
        """Write the keys under which a mention meets others for this relation, and return how many."""
        cdef const Mention* mention = self.mention(index)
        cdef int sense
        if relation == STR_MATCH_NPRON and mention.kind != KIND_PRONOUN:
            keys[0] = mention.extent_key
        elif relation == STR_MATCH_PRON and is_participant(mention.form):
            keys[0] = combine(combine(mention.form, mention.quotation != NONE), mention.speaker)
        elif relation == STR_MATCH_PRON and mention.form <= FORM_THEY and not self.rules.one_antecedent:
            keys[0] = mention.form
        elif relation == ALIAS and mention.kind == KIND_NAME:
            keys[0], keys[1] = mention.lemma, mention.name_words.lemmas[0]
            keys[2], keys[3] = mention.acronym, mention.lexeme.full_name
            return MAX_KEYS
        elif relation == DS_PRN and reporter_of(self.found.analysis, mention) != NONE:
            keys[0] = 1 + reporter_of(self.found.analysis, mention)
        elif relation == DS_PRN and mention.role in (ROLE_SUBJECT, ROLE_OBJECT):  # "said Anna" may parse as an object
            keys[0] = 1 + mention.root
        elif relation == W_SPEAK and is_beside_speech_verb(self.found.analysis, mention):
            keys[0] = 1
            return not self.picks_one_antecedent(index)
        elif relation == W_SYNONYM and mention.kind == KIND_NOMINAL:
            for sense in range(N_SENSES):
                keys[sense] = mention.lexeme.senses[sense]
            return N_SENSES
        else:
            return 0
        return 1

    cdef bint has_variant(self, Growing* edge, int32_t index) noexcept nogil:
        cdef int32_t member
        for member in edge.variants:
            if self.profiles[member] == self.profiles[index]:
                return True
        return False

    cdef bint admits(self, Growing* edge, int relation, int32_t index) noexcept nogil:
        cdef const Mention* newcomer = self.mention(index)
        cdef int32_t member, place, size = edge.members.size()
        if relation >= W_SPEAK or is_third_person(newcomer):
            if self.gap(edge.members.back(), index) > WINDOW_SENTENCES:
                return False
        if edge.variants.size() == MAX_VARIANTS and not self.has_variant(edge, index):
            return False
        for member in edge.variants:
            if self.forbids(member, index):
                return False
            if relation == ALIAS and self.mention(member).extent_key != newcomer.extent_key:
                if not is_alias(self.found.analysis, self.mention(member), newcomer):
                    return False
        # Within a sentence the tree matters too, so a variant cannot stand for the others.
        for place in range(size - 1, -1, -1):
            if self.gap(edge.members[place], index):
                break
            if size - place > WINDOW or self.forbids(edge.members[place], index):
                return False
        return True

    cdef int join(self, Growing* edge, int relation, int32_t index) except -1 nogil:
        cdef int32_t member
        for member in edge.variants:
            edge.attested = edge.attested or self.holds(relation, member, index)
        if not self.has_variant(edge, index):
            edge.variants.push_back(index)
        edge.members.push_back(index)
        return 0

    cdef int grow_edges(self, int relation) except -1 nogil:
        """Each mention joins the latest edge under its key in which no member forbids it, or starts one."""
        cdef vector[Growing] edges
        cdef vector[int32_t] older  # the edge before each under the same key
        cdef LastSeen latest
        cdef uint64_t keys[MAX_KEYS]
        cdef int32_t index, edge, newest
        cdef int place, steps
        reserve(&latest, MAX_KEYS * self.vertices.size())
        for index in self.vertices:
            for place in range(self.keys_of(relation, index, keys)):
                if is_repeated(keys, place) or (relation in (ALIAS, W_SYNONYM) and not keys[place]):
                    continue
                edge = newest = see(&latest, keys[place], edges.size())
                steps = MAX_STEPS if relation == DS_PRN or self.may_be_anaphor(index) else 0
                while edge != NONE and steps and not self.admits(&edges[edge], relation, index):
                    edge, steps = older[edge], steps - 1
                if edge != NONE and steps:
                    see(&latest, keys[place], newest)
                else:
                    edge = edges.size()
                    edges.resize(edge + 1)
                    edges[edge].attested = False
                    older.push_back(newest)
                self.join(&edges[edge], relation, index)
        return self.add_distinct(relation, edges)

    cdef int add_distinct(self, int relation, vector[Growing]& edges) except -1 nogil:
        """The same mentions can meet under two keys, such as a first name and a surname."""
        cdef LastSeen added
        cdef int32_t edge
        reserve(&added, edges.size())
        for edge in range(<int32_t>edges.size()):
            if edges[edge].attested and see(&added, members_key(edges[edge].members), edge) == NONE:
                self.add_grown(relation, edges[edge].members)
        return 0

    cdef int match_heads(self) except -1 nogil:
        cdef LastSeen lemmas
        cdef vector[int32_t] previous = vector[int32_t](self.found.count, NONE)
        cdef int32_t earlier, later
        cdef int n_matches, _step
        reserve(&lemmas, self.vertices.size())
        for later in self.vertices:
            if self.mention(later).kind == KIND_PRONOUN:
                continue
            earlier = previous[later] = see(&lemmas, self.mention(later).lemma, later)
            n_matches = 0
            for _step in range(MAX_STEPS if self.may_be_anaphor(later) else 0):
                if earlier == NONE or n_matches == MAX_HEAD_MATCHES:
                    break
                if self.holds(HEAD_MATCH, earlier, later) and not self.forbids(earlier, later):
                    self.add_pair(HEAD_MATCH, earlier, later)
                    n_matches += 1
                earlier = previous[earlier]
        return 0

    cdef uint32_t nearby_relations(self, int32_t earlier, int32_t later, uint32_t wanted) noexcept nogil:
        cdef uint32_t holding = 0
        cdef int relation
        for relation in range(STR_MATCH_NPRON, RELATION_COUNT):
            if wanted & bit(relation) and self.holds(relation, earlier, later):
                holding |= bit(relation)
        return 0 if holding and self.forbids(earlier, later) else holding

    cdef int add_pairs(self, uint32_t relations, int32_t earlier, int32_t later) except -1 nogil:
        cdef int relation
        for relation in range(RELATION_COUNT if relations else 0):
            if relations & bit(relation):
                self.add_pair(relation, earlier, later)
        return 0

    cdef int link_window(self, int32_t place, uint32_t wanted, int32_t reach) except -1 nogil:
        cdef int32_t back, earlier, later = self.vertices[place]
        for back in range(1, min(place, <int32_t>WINDOW) + 1):
            earlier = self.vertices[place - back]
            if self.gap(earlier, later) > reach:
                break
            self.add_pairs(self.nearby_relations(earlier, later, wanted), earlier, later)
        return 0

    cdef int link_strongest(self, int32_t place, uint32_t wanted) except -1 nogil:
        """Keep a pronoun's edges to the antecedent with which they weigh most. A tie goes to the nearer."""
        cdef int32_t back, earlier, best = NONE, later = self.vertices[place]
        cdef uint32_t holding, best_relations = 0, weak = bit(W_SPEAK) | bit(W_SUBJECT)
        cdef double weight, best_weight = 0
        cdef int relation
        for back in range(1, min(place, <int32_t>WINDOW) + 1):
            earlier = self.vertices[place - back]
            holding, weight = self.nearby_relations(earlier, later, wanted | weak), 0
            for relation in range(RELATION_COUNT if holding & wanted else 0):
                if holding & bit(relation):
                    weight += self.pair_weight(relation, earlier, later)
            if weight > best_weight:
                best, best_weight, best_relations = earlier, weight, holding
        return self.add_pairs(best_relations, best, later)

    cdef int add_positive_edges(self) except -1 nogil:
        cdef uint32_t of_pronouns = bit(NPRN_PRN) | bit(REFLEXIVE_PRN) | bit(POSS_PRN)
        cdef int32_t place
        self.grow_edges(STR_MATCH_NPRON)
        self.grow_edges(STR_MATCH_PRON)
        self.grow_edges(ALIAS)
        self.grow_edges(DS_PRN)
        self.match_heads()
        for place in range(<int32_t>self.vertices.size()):
            if self.picks_one_antecedent(self.vertices[place]):
                self.link_strongest(place, of_pronouns | bit(STR_MATCH_PRON))
            elif self.mention(self.vertices[place]).kind == KIND_PRONOUN:
                self.link_window(place, of_pronouns | bit(SPEAKER_12_PRN), PRONOUN_REACH)
            else:
                self.link_window(place, bit(GPE_IS_A) | bit(ORG_IS_A), WINDOW_SENTENCES)
        return 0

    cdef int add_weak_edges(self) except -1 nogil:
        """Only among the mentions that positive edges have brought into the graph."""
        cdef int32_t index, place
        self.vertices.clear()
        for index in range(self.found.count):
            if self.in_graph[index]:
                self.vertices.push_back(index)
        self.grow_edges(W_SPEAK)
        self.grow_edges(W_SYNONYM)
        for place in range(<int32_t>self.vertices.size()):
            if self.may_be_anaphor(self.vertices[place]) and not self.picks_one_antecedent(self.vertices[place]):
                self.link_window(place, bit(W_SUBJECT), PRONOUN_REACH)
        return 0


cdef inline uint64_t members_key(const vector[int32_t]& members) noexcept nogil:
    cdef uint64_t state = members.size()
    cdef size_t place
    for place in range(members.size()):
        state = combine(state, members[place])
    return state


cdef inline bint is_repeated(const uint64_t* keys, int place) noexcept nogil:
    cdef int other
    for other in range(place):
        if keys[other] == keys[place]:
            return True
    return False


def build_edges(
    Mentions found not None, const uint8_t[::1] kept not None, const double[:, ::1] table not None, Rules rules,
):
    """The edges among the kept mentions: their bounds, members, relations and weights, and each member's context.

    `table` holds a weight for each relation and context. Members are in text order, and a first one has no context.
    """
    cdef Builder builder = Builder()
    cdef int32_t index
    if kept.shape[0] != found.count or table.shape[0] != RELATION_COUNT or table.shape[1] != CONTEXT_COUNT:
        raise ValueError("There must be one decision for each mention and one weight for each relation and context.")
    if not (np.isfinite(table).all() and np.min(table) >= 0 and 0 <= rules.distance_decay < np.inf):
        raise ValueError("The weights and the distance decay must be finite and not negative.")
    builder.found, builder.rules, builder.table = found, rules, table
    with nogil:
        builder.bounds.push_back(0)
        builder.in_graph.assign(found.count, False)
        for index in range(found.count):
            builder.profiles.push_back(profile(&found.mentions[index]))
            if kept[index]:
                builder.vertices.push_back(index)
        builder.add_positive_edges()
        if rules.weak_edges:
            builder.add_weak_edges()
    return (
        int32_array(builder.bounds), int32_array(builder.members), int32_array(builder.relations),
        np.frombuffer((<char*>builder.weights.data())[:builder.weights.size() * sizeof(double)], np.float64),
        int32_array(builder.contexts),
    )
