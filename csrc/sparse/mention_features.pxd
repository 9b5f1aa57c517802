# The features of one candidate. They score it as a head, as the start of a new entity, and as an antecedent.
from libc.stdint cimport int32_t, uint64_t

from ..base.doc cimport CAPITALISED, NONE, Token
from ..base.symbols cimport (
    DEP_ACL, DEP_ACL_RELCL, DEP_ADVCL, DEP_AMOD, DEP_APPOS, DEP_CCOMP, DEP_COMPOUND, DEP_CONJ, DEP_COP, DEP_CSUBJ,
    DEP_EXPL, DEP_NMOD, DEP_NUMMOD, DEP_OBJ, DEP_XCOMP, is_verb,
)
from ..linear.features cimport (
    CONJUNCTIONS, ENTITY_TYPES, GAZETTEER, LENGTH, NEIGHBOURS, NPMI, PART_OF_SPEECH, REPETITION, TREE, WORDNET,
    Features, add, bucket,
)
from ..mentions.candidates cimport FORM_IT, KIND_PRONOUN, ROLE_SUBJECT
from ..mentions.mentions cimport Mention, Mentions
from ..text.analysis cimport Analysis, Node


cdef enum:
    MARGIN_STEP = 1024  # of the head tagger's scores
    WEATHER_VERB = 44  # Lexeme.verb_supersense

cdef enum TitleFit:
    NO_TITLE, WHOLE_TITLE, TITLE_WITHIN, ENDS_TITLE, INSIDE_TITLE


cdef inline uint64_t bit(int label) noexcept nogil:
    return <uint64_t>1 << label


cdef inline uint64_t modifier_labels(const Node* node) noexcept nogil:
    return node.child_labels & (
        bit(DEP_AMOD) | bit(DEP_COMPOUND) | bit(DEP_NUMMOD) | bit(DEP_NMOD) | bit(DEP_ACL) | bit(DEP_ACL_RELCL)
        | bit(DEP_APPOS) | bit(DEP_CONJ)
    )


cdef inline uint64_t clause_labels(const Node* node) noexcept nogil:
    return node.child_labels & (
        bit(DEP_CSUBJ) | bit(DEP_CCOMP) | bit(DEP_XCOMP) | bit(DEP_ADVCL) | bit(DEP_COP) | bit(DEP_OBJ)
        | bit(DEP_ACL_RELCL)
    )


cdef inline TitleFit title_fit(const Node* word, const Mention* mention) noexcept nogil:
    if word.title_start == word.title_end:
        return NO_TITLE
    if word.title_start == mention.head.start and word.title_end == mention.head.end:
        return WHOLE_TITLE
    if word.title_start > mention.head.start:
        return TITLE_WITHIN
    return ENDS_TITLE if word.title_end == mention.head.end else INSIDE_TITLE


cdef inline int distance_to(Mentions found, const Mention* mention, int32_t other) noexcept nogil:
    """In sentences, coarsely; 0 if there is no other mention."""
    cdef int32_t gap
    if other == NONE:
        return 0
    gap = found.mentions[other].sentence - mention.sentence
    gap = max(gap, -gap)
    return 1 + (gap > 0) + (gap > 2) + (gap > 10)


cdef inline bint is_expletive(Analysis analysis, const Mention* mention) noexcept nogil:
    """The "it" of "it seems that" and "it rains"."""
    if mention.form != FORM_IT:
        return False
    if analysis.tokens[mention.root].label == DEP_EXPL:
        return True
    return mention.role == ROLE_SUBJECT and analysis.nodes[mention.governor].lexeme.verb_supersense == WEATHER_VERB


cdef inline void mention_features(Mentions found, const Mention* mention, Features* features) noexcept nogil:
    cdef const Token* tokens = found.analysis.tokens
    cdef const Node* nodes = found.analysis.nodes
    cdef const Node* root = &nodes[mention.root]
    cdef const Node* word = &nodes[mention.word]
    cdef int form = mention.form, kind = mention.kind, label = tokens[mention.root].label
    cdef uint64_t before = found.analysis.word_in_sentence(mention.root, mention.start - 1)
    cdef uint64_t after = found.analysis.word_in_sentence(mention.root, mention.end)
    add(features, "form", form)
    add(features, "word", tokens[mention.word].norm)
    add(features, "style, form", found.style, form)
    add(features, "place in document, form", min(bucket(mention.sentence), 5), form)
    add(features, "sources, form", mention.head.sources, form)
    add(features, "tagger's margin, kind", max(-12, min(mention.head.margin // MARGIN_STEP, 12)), kind)
    if features.groups & GAZETTEER:
        add(features, "title, length, case", title_fit(word, mention), min(word.title_end - word.title_start, 3),
            tokens[mention.word].flags & CAPITALISED, kind)
        add(features, "cluster, kind", mention.lexeme.cluster & 0x3FF, kind)
        add(features, "gender, number, kind", mention.gender, mention.sure_of_gender, mention.number, kind)
    if features.groups & PART_OF_SPEECH:
        add(features, "tags around, kind", tokens[mention.start - 1].tag, tokens[mention.end].tag, kind)
        add(features, "tags at head", tokens[mention.head.start - 1].tag, tokens[mention.word].tag,
            tokens[mention.head.end].tag)
        add(features, "shape, form", tokens[mention.word].shape, form)
    if features.groups & WORDNET:
        add(features, "class, form", mention.noun_class, form)
        add(features, "supersense, kind", mention.lexeme.noun_supersense, kind)
        add(features, "hypernym, kind", mention.lexeme.hypernyms[1], kind)
    if features.groups & NEIGHBOURS:
        add(features, "first word", tokens[mention.start].norm, mention.start == mention.head.start)
        add(features, "word before, kind", before, kind)
        add(features, "word after, kind", after, kind)
        add(features, "word before head", tokens[mention.head.start - 1].norm)
        add(features, "word after head", tokens[mention.head.end].norm)
    if features.groups & LENGTH:
        add(features, "head length, kind", mention.head.end - mention.head.start, kind)
        add(features, "extent length, form", bucket(mention.end - mention.start), form)
    if features.groups & NPMI:
        add(features, "cohesion before, kind", nodes[mention.head.start].cohesion, kind)
        add(features, "cohesion after, kind", nodes[mention.head.end].cohesion, kind)
    if features.groups & ENTITY_TYPES and mention.tagged_class:
        add(features, "named entity, role", mention.tagged_class, mention.role)
    if features.groups & REPETITION and kind != KIND_PRONOUN:
        add(features, "repeats, form", min(word.n_before, 3), min(word.n_after, 2), form)
        add(features, "repeats in all, kind", bucket(word.n_before + word.n_after), kind)
        add(features, "same core, kind", distance_to(found, mention, mention.previous_same_core),
            distance_to(found, mention, mention.next_same_core), kind)
    if features.groups & TREE:
        add(features, "label, form", label, form)
        add(features, "role, depth, kind", mention.role, min(root.depth, 4), kind)
        add(features, "governor, role", nodes[mention.governor].lemma, mention.role)
        add(features, "governor's label, role", tokens[mention.governor].label, tokens[mention.governor].tag,
            mention.role)
        add(features, "modifiers, form", modifier_labels(root), form)
        add(features, "preposition, form", tokens[root.marker].norm, form)
        add(features, "contrastive, quoted, form", mention.contrastive, mention.quotation != NONE, form)
    if features.groups & CONJUNCTIONS:
        add(features, "lemma, form", mention.lemma, form)
        add(features, "class, role, kind", mention.noun_class, mention.role, kind)
        if kind == KIND_PRONOUN:
            pronoun_features(found.analysis, mention, before, after, features)
        else:
            add(features, "lemma, preposition", mention.lemma, tokens[root.marker].norm)
            add(features, "core", mention.core_key)


cdef inline void pronoun_features(
    Analysis analysis, const Mention* mention, uint64_t before, uint64_t after, Features* features
) noexcept nogil:
    """The contexts that tell "it rains" and "you know" from pronouns that refer."""
    cdef int form = mention.form
    add(features, "pronoun, word before", form, before)
    add(features, "pronoun, word after", form, after)
    add(features, "pronoun, two words after", form, after, analysis.tokens[mention.end + 1].norm)
    add(features, "pronoun, tags after", form, analysis.tokens[mention.end].tag, analysis.tokens[mention.end + 1].tag,
        analysis.tokens[mention.end + 2].tag)
    if features.groups & TREE:
        add(features, "pronoun, governor", form, analysis.nodes[mention.governor].lemma, mention.role)
        add(features, "pronoun, governor's clauses", form, clause_labels(&analysis.nodes[mention.governor]),
            analysis.tokens[mention.governor].tag)
        add(features, "pronoun, expletive", form, is_expletive(analysis, mention))
        add(features, "pronoun, governor's kind", form, mention.role, analysis.tokens[mention.governor].tag,
            analysis.nodes[mention.governor].lexeme.verb_supersense if is_verb(analysis.tokens[mention.governor].tag)
            else analysis.nodes[mention.governor].lexeme.noun_supersense)
        add(features, "pronoun, governor's label", form, analysis.tokens[mention.governor].label, mention.role)
