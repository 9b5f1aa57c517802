# The features of a link: Bengtson and Roth's (2008), with the trees' and the speakers' added.
from libc.stdint cimport int32_t

from ..base.doc cimport NONE, Token
from ..base.log_odds cimport ONE
from ..base.symbols cimport DEP_ADVCL
from ..linear.features cimport ENTITY_TYPES, TREE, WORDNET, Features, add, bucket
from ..mentions.candidates cimport (
    FORM_HE, FORM_IT, FORM_SHE, FORM_THIS, KIND_NAME, KIND_PRONOUN, NO_MATCH, ROLE_MODIFIER, ROLE_POSSESSOR,
    ROLE_SUBJECT, SAME_CORE, SAME_HEAD, SAME_LEMMA, Match, is_participant, string_match,
)
from ..mentions.comparisons cimport (
    APART, Configuration, agreement, alias, configuration, kinship, overlap, qualifier_contrast, quoting,
    same_speaker,
)
from ..mentions.mentions cimport Mention, Mentions
from ..text.analysis cimport Analysis, Node
from ..text.lexicon cimport CLASS_PERSON, FULL_SHARE
from .mention_features cimport is_expletive


cdef enum:
    SHARE_LEVELS = 6
    PRIOR = 2 * ONE

# What lies between a mention and the antecedent being scored. The shortlist is walked from the nearest.
cdef struct Passed:
    int32_t n_mentions  # shortlisted ones, which are compatible
    int32_t n_subjects
    int32_t n_same_form
    int32_t n_same_lemma
    int32_t n_same_core
    int32_t n_agreeing
    bint new_topic  # see `is_new_topic`
    int32_t nearest_subject  # 1 + the form of the nearest agreeing subject, or 0


cdef inline bint agrees_fully(const Mention* earlier, const Mention* later) noexcept nogil:
    if earlier.number != later.number:
        return False
    if not earlier.gender:
        return (earlier.noun_class == CLASS_PERSON) == (later.noun_class == CLASS_PERSON) or not later.gender
    return earlier.gender == later.gender or not later.gender


cdef inline bint is_new_topic(const Mention* earlier, const Mention* later, const Passed* passed) noexcept nogil:
    """A subject of the sentence before that is no pronoun, with no rival since: "A nurse came. She ..."."""
    if earlier.role != ROLE_SUBJECT or earlier.kind == KIND_PRONOUN or later.sentence != earlier.sentence + 1:
        return False
    return not (passed.n_subjects or passed.n_same_form) and agrees_fully(earlier, later)


cdef inline void pass_over(Passed* passed, const Mention* earlier, const Mention* later) noexcept nogil:
    passed.new_topic |= is_new_topic(earlier, later, passed)
    passed.n_mentions += 1
    passed.n_same_form += earlier.form == later.form
    passed.n_same_lemma += earlier.lemma == later.lemma
    passed.n_same_core += earlier.core_key == later.core_key
    if agrees_fully(earlier, later):
        passed.n_agreeing += 1
        if earlier.role == ROLE_SUBJECT:
            passed.n_subjects += 1
            passed.nearest_subject = passed.nearest_subject or 1 + pronoun_family(earlier.form)


cdef inline bint is_announced(Analysis analysis, const Mention* earlier, const Mention* later) noexcept nogil:
    """The two subjects of "Before she left, Anna ...", if that is the text's first "she"."""
    cdef const Token* verb = &analysis.tokens[earlier.governor]
    if verb.label != DEP_ADVCL or verb.head != later.governor or earlier.role != ROLE_SUBJECT:
        return False
    return earlier.previous_same_core == NONE and later.kind != KIND_PRONOUN and agrees_fully(later, earlier)


cdef inline int32_t link_prior(
    Analysis analysis, const Mention* earlier, const Mention* later, const Passed* passed
) noexcept nogil:
    """Two patterns of "he" and "she" that mostly hold, but that the corpora show too seldom to learn."""
    if later.role != ROLE_SUBJECT:
        return 0
    if pronoun_family(earlier.form) == FORM_HE:
        return PRIOR if is_announced(analysis, earlier, later) else 0
    if pronoun_family(later.form) != FORM_HE or earlier.kind == KIND_NAME or earlier.noun_class != CLASS_PERSON:
        return 0
    return PRIOR if is_new_topic(earlier, later, passed) else 0


cdef inline int pronoun_share(const Mention* earlier, int form) noexcept nogil:
    """How often the noun is followed by this pronoun in Bergsma and Lin's counts."""
    cdef int share = earlier.lexeme.neuter_share
    if not (share or earlier.lexeme.male_share or earlier.lexeme.female_share or earlier.lexeme.plural_share):
        return -1
    if form == FORM_HE:
        share = earlier.lexeme.male_share
    elif form == FORM_SHE:
        share = earlier.lexeme.female_share
    elif form != FORM_IT and form != FORM_THIS:
        share = earlier.lexeme.plural_share
    return share * SHARE_LEVELS // (FULL_SHARE + 1)


cdef inline int pronoun_family(int form) noexcept nogil:
    """The two genders behave alike, and so share their weights."""
    return FORM_HE if form == FORM_SHE else form


cdef inline void pronoun_link_features(
    Mentions found, const Mention* earlier, const Mention* later, const Passed* passed, Features* features
) noexcept nogil:
    cdef const Token* tokens = found.analysis.tokens
    cdef const Node* nodes = found.analysis.nodes
    cdef int family = pronoun_family(later.form), form = pronoun_family(earlier.form), kind = earlier.kind
    cdef int gap = bucket(later.sentence - earlier.sentence), near = min(gap, 2)
    cdef bint same_form = earlier.form == later.form, possessive = later.role == ROLE_POSSESSOR
    cdef bint participant = is_participant(later.form)
    cdef int quotes = quoting(found.analysis, earlier, later)
    cdef Configuration placed
    add(features, "forms", family, form, same_form)
    add(features, "pronoun, sentence gap", family, kind, same_form, gap)
    add(features, "pronoun, token gap", participant, possessive, bucket((later.root - earlier.root) >> 1))
    add(features, "pronoun, mentions between", family, kind == KIND_PRONOUN, bucket(passed.n_mentions))
    add(features, "pronoun, same form between", family, kind, same_form, min(passed.n_same_form, 3))
    add(features, "pronoun, quoting", family, form if kind == KIND_PRONOUN else -1, quotes)
    if kind == KIND_PRONOUN:
        add(features, "pronoun words", tokens[later.word].norm, tokens[earlier.word].norm)
        add(features, "pronouns, speakers", family, form, same_speaker(earlier, later))
        add(features, "pronouns, style", family, form, found.style, near)
    else:
        add(features, "pronoun, gender", family, agreement(earlier.gender, later.gender), earlier.sure_of_gender,
            earlier.number, kind)
        add(features, "pronoun, lemma", later.form, earlier.lemma)
        add(features, "pronoun, counted share", family, pronoun_share(earlier, later.form), kind)
        add(features, "pronoun, agreeing between", family, agrees_fully(earlier, later), min(passed.n_agreeing, 4))
        add(features, "pronoun, repeats", family, kind, bucket(nodes[earlier.word].n_before),
            nodes[earlier.word].n_after > 0)
        if features.groups & ENTITY_TYPES:
            add(features, "pronoun, class", family, earlier.noun_class, kind, earlier.number)
            add(features, "pronoun's governor, class", nodes[later.governor].lemma, earlier.noun_class)
        if features.groups & WORDNET:
            add(features, "pronoun, supersense", family, earlier.lexeme.noun_supersense, kind)
    if features.groups & TREE:
        placed = configuration(found.analysis, earlier, later)
        if placed != APART:
            add(features, "binding", placed, later.role, nodes[later.word].reflexive)
            add(features, "binding, pronoun", placed, family, kind == KIND_PRONOUN, possessive)
        add(features, "roles", later.role, earlier.role, near, participant)
        add(features, "pronoun, label", family, tokens[earlier.root].label, kind == KIND_PRONOUN)
        add(features, "pronoun, subjects between", participant, earlier.role == ROLE_SUBJECT,
            min(passed.n_subjects, 3), possessive)
        add(features, "pronoun, subject passed", family, passed.nearest_subject, kind == KIND_PRONOUN)
        if passed.new_topic or is_new_topic(earlier, later, passed):
            add(features, "new topic", family, passed.new_topic)
            add(features, "new topic, kind", family, passed.new_topic, kind, later.role == ROLE_SUBJECT)
        add(features, "pronoun, nearest subject", family, form, near,
            earlier.role == ROLE_SUBJECT and not passed.n_subjects and agrees_fully(earlier, later))
        add(features, "pronoun, main clause", family, earlier.role, near,
            tokens[earlier.governor].head == earlier.governor)
        add(features, "pronoun, expletives",
            is_expletive(found.analysis, earlier), is_expletive(found.analysis, later), near)
        add(features, "pronoun, depth", min(nodes[earlier.root].depth, 5), earlier.role == ROLE_SUBJECT, near)
        add(features, "pronoun, same governor", family, earlier.role == later.role,
            nodes[earlier.governor].lemma == nodes[later.governor].lemma)


cdef inline void phrase_link_features(
    Mentions found, const Mention* earlier, const Mention* later, const Passed* passed, Features* features
) noexcept nogil:
    cdef const Token* tokens = found.analysis.tokens
    cdef const Node* nodes = found.analysis.nodes
    cdef Match match = string_match(earlier, later)
    cdef bint heads_match = match >= SAME_LEMMA
    cdef int form = later.form, kinds = 3 * earlier.kind + later.kind
    cdef int gap = bucket(later.sentence - earlier.sentence)
    cdef int modifiers = overlap(&earlier.modifiers, &later.modifiers)
    cdef int numbers = agreement(earlier.number, later.number)
    cdef Configuration placed
    add(features, "forms, heads match", form, earlier.form, heads_match)
    add(features, "match, form", match, form, earlier.kind)
    add(features, "sentence gap", gap, heads_match, later.kind)
    add(features, "modifiers", modifiers, heads_match, form)
    add(features, "numbers", numbers, match, kinds)
    add(features, "genders", agreement(earlier.gender, later.gender), earlier.sure_of_gender + later.sure_of_gender,
        heads_match, kinds)
    add(features, "quoting, speech verbs", quoting(found.analysis, earlier, later),
        earlier.form if earlier.kind == KIND_PRONOUN else -1, earlier.near_speech_verb and later.near_speech_verb)
    if features.groups & ENTITY_TYPES:
        add(features, "classes", earlier.noun_class, later.noun_class, kinds, heads_match)
    if features.groups & TREE:
        placed = configuration(found.analysis, earlier, later)
        if placed != APART:
            add(features, "configuration", placed, heads_match, kinds)
            if earlier.kind == KIND_PRONOUN:
                add(features, "cataphora", tokens[earlier.governor].label, later.role,
                    tokens[earlier.governor].head == later.governor, agrees_fully(later, earlier))
        add(features, "roles, heads match", later.role, earlier.role, heads_match)
    if match == NO_MATCH:
        add(features, "alias", alias(found.analysis, earlier, later), kinds, form)
        add(features, "lemmas", earlier.lemma, later.lemma)
        add(features, "lemma, class", later.lemma, earlier.noun_class, earlier.kind)
        add(features, "mentions between", bucket(passed.n_mentions), form, passed.n_same_lemma > 0)
        add(features, "form, sentence gap", form, min(gap, 5), earlier.kind)
        add(features, "antecedent's repeats", bucket(nodes[earlier.word].n_before + nodes[earlier.word].n_after),
            kinds, earlier.noun_class == later.noun_class)
        if features.groups & WORDNET:
            add(features, "kinship", kinship(earlier.lexeme, later.lexeme), kinds, form)
            add(features, "same supersense, cluster", earlier.lexeme.noun_supersense == later.lexeme.noun_supersense,
                earlier.lexeme.cluster == later.lexeme.cluster, kinds)
        return
    add(features, "matching lemma", later.lemma)
    add(features, "match, forms", match, form, earlier.form)
    add(features, "match, modifier roles", earlier.role == ROLE_MODIFIER, later.role == ROLE_MODIFIER, kinds,
        match >= SAME_HEAD)
    add(features, "match, frequency", bucket(nodes[later.word].n_before + nodes[later.word].n_after), form,
        match >= SAME_CORE)
    add(features, "match, tails", earlier.end > earlier.head.end, later.end > later.head.end, match, later.kind)
    add(features, "matches between", min(passed.n_same_lemma, 4), min(passed.n_same_core, 2), match >= SAME_CORE,
        later.kind)
    add(features, "match, sentence gap", match, gap, form)
    add(features, "match, modifiers", match, modifiers, kinds)
    add(features, "match, length", match, min(later.end - later.start, 5), later.kind)
    add(features, "match, supersense", match >= SAME_CORE, later.lexeme.noun_supersense, form)
    add(features, "match, style", match >= SAME_CORE, found.style, form)
    add(features, "qualifiers", qualifier_contrast(earlier, later))
    add(features, "numerals", agreement(earlier.numeral, later.numeral), later.kind)
    add(features, "name modifiers", agreement(earlier.name_modifier, later.name_modifier), later.kind)
    add(features, "possessors", agreement(earlier.possessor, later.possessor), match >= SAME_CORE)
    add(features, "contrast", earlier.contrastive, later.contrastive, match >= SAME_CORE)
    add(features, "same neighbours", match >= SAME_CORE, later.kind,
        tokens[earlier.head.start - 1].norm == tokens[later.head.start - 1].norm,
        tokens[earlier.head.end].norm == tokens[later.head.end].norm,
        nodes[earlier.governor].lemma == nodes[later.governor].lemma)
    if earlier.kind == KIND_NAME and later.kind == KIND_NAME:
        add(features, "name words", overlap(&earlier.name_words, &later.name_words), heads_match, earlier.noun_class)
        add(features, "titles, first names", agreement(earlier.title, later.title),
            agreement(earlier.first_name, later.first_name), heads_match)


cdef inline void pair_features(
    Mentions found, const Mention* earlier, const Mention* later, const Passed* passed, Features* features
) noexcept nogil:
    if later.kind == KIND_PRONOUN:
        pronoun_link_features(found, earlier, later, passed, features)
    else:
        phrase_link_features(found, earlier, later, passed, features)
