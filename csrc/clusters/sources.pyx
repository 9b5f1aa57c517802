"""For each mention that could be replaced, the name and the description that its links reach most surely."""
from libc.math cimport exp, log, log1p, rint, sqrt
from libc.stdint cimport int32_t, uint8_t
from libcpp.algorithm cimport pop_heap, push_heap, sort

from ..base.doc cimport NONE
from ..base.symbols cimport TAG_NNPS, TAG_NNS, is_noun
from ..base.vector cimport vector
from ..linear.features cimport int32_array
from ..marks.names cimport TokenNote
from ..mentions.candidates cimport (
    CERTAINTY, FORM_BARE_PLURAL, FORM_BARE_SINGULAR, FORM_COORDINATION, FORM_HE, FORM_IT, FORM_SHE, FORM_THEY,
    FORM_VERB, KIND_PRONOUN, NUMBER_UNKNOWN, ROLE_MODIFIER, ROLE_POSSESSOR, ROLE_SUBJECT,
)
from ..text.lexicon cimport CLASS_ORGANISATION, CLASS_PERSON, GENDER_NEUTER, GENDER_UNKNOWN
from .reasons cimport BY_SCORE
from .rows cimport Row, RowNote, rows_in

import numpy as np


cdef enum:
    RIVAL_REACH = 40  # mentions
    NOUN_REACH = 40  # tokens
    LONG_TEXT = 200

cdef double LEAST_CHANCE = 0.01, LARGEST_COST = 6

# What a mention's name is to the name of its cluster. A short one can itself be replaced.
cpdef enum Bearing:
    NOT_ITS_NAME, SOME_FORM, SHORT_FORM, FULL_FORM

cdef enum Wanted:
    ANY_FORM, DESCRIPTION, FULL_NAME, N_WANTED

# The links from a mention to a source. A link's cost is minus the logarithm of its confidence.
cdef struct Chain:
    double cost
    int32_t n_links
    int32_t source
    double worst_cost
    int32_t mention
    double doubt  # the same sum as the cost, of the scorer's own chances
    double rival  # the strongest along it
    int32_t n_ruled  # links that a rule made

# Their order is part of the model format.
cdef struct Features:
    double bias, cost, root_of_cost, worst_cost, n_links, sentence_distance, same_sentence, source_follows, rivals, name
    double personal, personal_name, personal_cost, personal_thing, it, it_person, possessive, gender_agrees
    double gender_surely_agrees, gender_clashes, number_clashes, source_is_subject, source_is_modifier
    double source_is_coordination, source_is_bare, source_has_antecedent, nominal
    double reach, reach_odds, reach_odds_if_it, reach_odds_if_they, reach_odds_if_nominal, share_odds, mass_odds, rival
    double chain_doubt, chain_rival, ruled_links, head_score, source_head_score, cluster_size, other_nouns, only_noun
    double text_length, they, quoted, other_quoting, short_name, short_name_cost, same_class, organisation, subject

cdef Features blank
FEATURES = tuple(<dict>blank)

cdef cppclass Survey:
    const Row* rows
    const RowNote* notes
    const TokenNote* tokens
    const uint8_t* bearings
    int32_t n_rows, n_tokens
    int32_t first, end  # the rows of the cluster in hand
    vector[int32_t] parents, first_children, siblings  # its tree of links
    vector[Chain] chains, waiting
    vector[int32_t] clusters  # of the mention that each token heads
    vector[long long] phrases  # the rows that are no pronouns, each as its root and then its number
    vector[int32_t] options  # a slot, its source, and whether that gives a name
    vector[Features] features


cdef bint is_less_sure(const Chain& one, const Chain& other) noexcept nogil:
    if one.cost != other.cost:
        return one.cost > other.cost
    return one.n_links > other.n_links if one.n_links != other.n_links else one.source > other.source


cdef inline bint is_slot(const Survey* survey, int32_t number, Wanted wanted, bint nominals) noexcept nogil:
    cdef const Row* row = &survey.rows[number]
    if wanted == FULL_NAME:
        return survey.bearings[number] == SHORT_FORM
    if row.kind == KIND_PRONOUN and FORM_HE <= row.form <= FORM_THEY:
        return True
    return nominals and wanted == ANY_FORM and survey.notes[number].name == NONE


cdef inline bint is_source(const Survey* survey, int32_t number, Wanted wanted) noexcept nogil:
    if wanted != DESCRIPTION:
        return survey.bearings[number] == FULL_FORM if wanted == FULL_NAME else survey.bearings[number] != NOT_ITS_NAME
    cdef const Row* row = &survey.rows[number]
    return row.kind != KIND_PRONOUN and row.form < FORM_VERB and survey.notes[number].name == NONE


cdef void link_cluster(Survey* survey) noexcept nogil:
    """Where a cluster came without links, each mention is surely linked to the one before it."""
    cdef int32_t number, parent
    cdef bint has_links = False
    for number in range(survey.first, survey.end):
        has_links |= survey.rows[number].antecedent != NONE
    for number in range(survey.first, survey.end):
        parent = survey.rows[number].antecedent if has_links else number - 1
        if survey.first <= parent < survey.end:
            survey.parents[number], survey.siblings[number] = parent, survey.first_children[parent]
            survey.first_children[parent] = number


cdef int follow(Survey* survey, Chain chain, int32_t anaphor, int32_t other) except -1 nogil:
    """To `other`, by the link of `anaphor`."""
    cdef const Row* row = &survey.rows[anaphor]
    cdef double cost = 0 if row.confidence < 0 else -log(max(row.confidence / <double>CERTAINTY, LEAST_CHANCE))
    if survey.chains[other].source == NONE:
        chain.cost, chain.worst_cost, chain.mention = chain.cost + cost, max(chain.worst_cost, cost), other
        chain.n_links += 1
        if row.reason == BY_SCORE:
            chain.doubt -= log(max(<double>survey.notes[anaphor].mass, LEAST_CHANCE))
            chain.rival = max(chain.rival, <double>survey.notes[anaphor].rival)
        else:
            chain.n_ruled += 1
        survey.waiting.push_back(chain)
        push_heap(survey.waiting.begin(), survey.waiting.end(), is_less_sure)
    return 0


cdef int find_chains(Survey* survey, Wanted wanted) except -1 nogil:
    """Dijkstra's search from all the sources at once."""
    cdef int32_t number, child
    cdef Chain chain
    for number in range(survey.first, survey.end):
        survey.chains[number].source = NONE
        if is_source(survey, number, wanted):
            survey.waiting.push_back(Chain(0, 0, number, 0, number, 0, 0, 0))
            push_heap(survey.waiting.begin(), survey.waiting.end(), is_less_sure)
    while not survey.waiting.empty():
        pop_heap(survey.waiting.begin(), survey.waiting.end(), is_less_sure)
        chain = survey.waiting.back()
        survey.waiting.pop_back()
        number = chain.mention
        if survey.chains[number].source != NONE:
            continue
        survey.chains[number], child = chain, survey.first_children[number]
        if survey.parents[number] != NONE:
            follow(survey, chain, number, survey.parents[number])
        while child != NONE:
            follow(survey, chain, child, child)
            child = survey.siblings[child]
    return 0


cdef int32_t phrases_before(Survey* survey, int32_t token) noexcept nogil:
    cdef int32_t middle, low = 0, high = survey.phrases.size()
    while low < high:
        middle = (low + high) // 2
        if survey.phrases[middle] >> 32 < token:
            low = middle + 1
        else:
            high = middle
    return low


cdef int count_rivals(Survey* survey, const Row* row, const Row* source) noexcept nogil:
    """Up to three other entities that stand between the two, and that the pronoun could stand for."""
    cdef int32_t place, one = NONE, another = NONE, last = phrases_before(survey, max(row.root, source.root))
    cdef const Row* other
    for place in range(max(phrases_before(survey, min(row.root, source.root)), last - RIVAL_REACH), last):
        other = &survey.rows[<int32_t>survey.phrases[place]]
        if other.cluster in (row.cluster, one, another) or other.number != row.number:
            continue
        if other.gender in (row.gender, GENDER_UNKNOWN):
            if another != NONE:
                return 3
            one, another = other.cluster, one
    return (one != NONE) + (another != NONE)


cdef int count_nouns(Survey* survey, const Row* row, const Row* source) noexcept nogil:
    """Those near the two that the pronoun could stand for, whether or not they are mentions."""
    cdef int32_t token, first = max(0, min(row.root, source.root) - NOUN_REACH, row.root - 2 * NOUN_REACH)
    cdef TokenNote note
    cdef int count = 0
    for token in range(first, row.root):
        note = survey.tokens[token]
        if is_noun(note.tag) and not is_noun(survey.tokens[token + 1].tag) and survey.clusters[token] != row.cluster:
            if note.tag in (TAG_NNS, TAG_NNPS):
                count += row.form == FORM_THEY
            elif row.form != FORM_THEY:
                count += (note.noun_class == CLASS_PERSON) == (row.form in (FORM_HE, FORM_SHE))
    return count


cdef inline double log_odds(double chance) noexcept nogil:
    return log((chance + LEAST_CHANCE) / (max(1 - chance, 0) + LEAST_CHANCE))


cdef Features features_of(Survey* survey, int32_t slot, Wanted wanted) noexcept nogil:
    cdef Chain chain = survey.chains[slot]
    cdef const Row* row = &survey.rows[slot]
    cdef const Row* source = &survey.rows[chain.source]
    cdef RowNote note = survey.notes[slot]
    cdef bint is_name = wanted != DESCRIPTION, personal = row.form in (FORM_HE, FORM_SHE), it = row.form == FORM_IT
    cdef bint they = row.form == FORM_THEY, nominal = row.kind != KIND_PRONOUN, short_name = wanted == FULL_NAME
    cdef bint gender_known = row.gender != GENDER_UNKNOWN and source.gender != GENDER_UNKNOWN
    cdef bint gender_agrees = gender_known and row.gender == source.gender
    cdef double cost = min(chain.cost, LARGEST_COST), reach = note.to_name if is_name else note.to_noun
    cdef int n_nouns = 0 if nominal else count_nouns(survey, row, source)
    cdef TokenNote own = survey.tokens[row.head_token_end - 1], other = survey.tokens[source.head_token_end - 1]
    return Features(
        bias=1, cost=cost, root_of_cost=sqrt(cost), worst_cost=chain.worst_cost, n_links=log(chain.n_links),
        sentence_distance=log1p(max(row.sentence - source.sentence, source.sentence - row.sentence)),
        same_sentence=row.sentence == source.sentence, source_follows=source.root > row.root,
        rivals=count_rivals(survey, row, source), name=is_name, personal=personal, personal_name=personal and is_name,
        personal_cost=personal * cost, personal_thing=personal and source.gender == GENDER_NEUTER, it=it,
        it_person=it and source.entity_type == CLASS_PERSON, possessive=row.role == ROLE_POSSESSOR,
        gender_agrees=personal and gender_agrees, gender_surely_agrees=gender_agrees and source.sure_of_gender != 0,
        gender_clashes=gender_known and not gender_agrees,
        number_clashes=row.number != source.number and row.number != NUMBER_UNKNOWN and source.number != NUMBER_UNKNOWN,
        source_is_subject=source.role == ROLE_SUBJECT, source_is_modifier=source.role == ROLE_MODIFIER,
        source_is_coordination=source.form == FORM_COORDINATION,
        source_is_bare=source.form in (FORM_BARE_SINGULAR, FORM_BARE_PLURAL),
        source_has_antecedent=source.antecedent != NONE, nominal=nominal,
        reach=reach, reach_odds=log_odds(reach), reach_odds_if_it=it * log_odds(reach),
        reach_odds_if_they=they * log_odds(reach), reach_odds_if_nominal=nominal * log_odds(reach),
        share_odds=log_odds(note.share), mass_odds=log_odds(note.mass), rival=note.rival,
        chain_doubt=sqrt(min(max(chain.doubt, 0), LARGEST_COST)), chain_rival=chain.rival,
        ruled_links=log1p(chain.n_ruled), head_score=min(note.head_score, 4),
        source_head_score=min(survey.notes[chain.source].head_score, 4),
        cluster_size=log(min(survey.end - survey.first, LONG_TEXT)), other_nouns=log1p(n_nouns),
        only_noun=not (nominal or n_nouns), text_length=log(min(survey.n_tokens, LONG_TEXT) / <double>LONG_TEXT),
        they=they, quoted=own.is_quoted, other_quoting=own.is_quoted != other.is_quoted, short_name=short_name,
        short_name_cost=short_name * cost, same_class=own.noun_class == other.noun_class,
        organisation=source.entity_type == CLASS_ORGANISATION, subject=row.role == ROLE_SUBJECT,
    )


cdef int survey_cluster(Survey* survey, Wanted wanted, bint nominals) except -1 nogil:
    cdef int32_t number
    cdef bint is_searched = False
    for number in range(survey.first, survey.end):
        if is_slot(survey, number, wanted, nominals):
            if not is_searched:
                find_chains(survey, wanted)
                is_searched = True
            if survey.chains[number].source not in (NONE, number):
                survey.options.push_back(number)
                survey.options.push_back(survey.chains[number].source)
                survey.options.push_back(wanted != DESCRIPTION)
                survey.features.push_back(features_of(survey, number, wanted))
    return 0


cdef int survey_rows(Survey* survey, bint nominals) except -1 nogil:
    cdef int32_t number
    cdef int wanted
    survey.parents.assign(survey.n_rows, NONE)
    survey.first_children.assign(survey.n_rows, NONE)
    survey.siblings.resize(survey.n_rows)
    survey.chains.resize(survey.n_rows)
    survey.clusters.assign(survey.n_tokens, NONE)
    for number in range(survey.n_rows):
        survey.clusters[survey.rows[number].head_token_end - 1] = survey.rows[number].cluster
        if survey.rows[number].kind != KIND_PRONOUN:
            survey.phrases.push_back(<long long>survey.rows[number].root << 32 | number)
    sort(survey.phrases.begin(), survey.phrases.end())
    survey.end = 0
    while survey.end < survey.n_rows:
        survey.first = survey.end
        while survey.end < survey.n_rows and survey.rows[survey.end].cluster == survey.rows[survey.first].cluster:
            survey.end += 1
        link_cluster(survey)
        for wanted in range(<int>N_WANTED):
            survey_cluster(survey, <Wanted>wanted, nominals)
    return 0


def list_options(rows, notes, bytes bearings not None, bint nominals):
    """Each option's row, its source's row and whether that gives a name; and its features. Names come first.

    With `nominals`, every mention that bears no name gets the option of one.
    """
    cdef bytes content = rows.tobytes(), token_bytes = notes.token_bytes, row_bytes = notes.row_bytes
    cdef Survey survey
    survey.n_rows, survey.n_tokens = len(content) // sizeof(Row), len(token_bytes) // sizeof(TokenNote)
    if not <size_t>survey.n_rows == <size_t>len(bearings) == len(row_bytes) // sizeof(RowNote):
        raise ValueError("There must be one note and one bearing for each mention.")
    survey.rows, survey.bearings = rows_in(content, survey.n_tokens), bearings
    survey.notes, survey.tokens = <const RowNote*><const char*>row_bytes, <const TokenNote*><const char*>token_bytes
    survey_rows(&survey, nominals)
    features = np.frombuffer((<char*>survey.features.data())[:survey.features.size() * sizeof(Features)])
    return int32_array(survey.options).reshape(-1, 3), features.reshape(-1, len(FEATURES))


def weighed(const int32_t[:, ::1] options, const double[:, ::1] features, const double[::1] weights):
    """Each of those options with its confidence, to four places. A mention's name comes before its description."""
    cdef const Features* own
    cdef double total, confidence, of_links
    cdef Py_ssize_t number, index, n_features = len(FEATURES)
    if (options.shape[1], features.shape[1], len(weights), len(options)) != (3, n_features, n_features, len(features)):
        raise ValueError("There must be one row of features for each option, and one weight for each feature.")
    found = []
    for number in range(len(options)):
        own, total = <const Features*>&features[number, 0], 0
        for index in range(n_features):
            total += features[number, index] * weights[index]
        confidence, of_links = 1 / (1 + exp(-total)), exp(-own.cost)
        if own.short_name:  # a teacher takes nearly any "Jordan" for the last Michael Jordan
            confidence = min(confidence, of_links)
        confidence = 1 if of_links == 1 else rint(confidence * CERTAINTY) / CERTAINTY  # the caller may give every link
        found.append((options[number, 0], options[number, 1], options[number, 2], confidence))
    return found
