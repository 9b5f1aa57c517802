"""Indexes a parsed document once, so that every feature is a few array reads."""
cimport cython
from libc.string cimport memset

from ..base.doc cimport CAPITALISED, HAS_LETTER, PADDING, PARAGRAPH_BEFORE, SENTENCE_START, SPACE_BEFORE
from ..base.lastseen cimport LastSeen, reserve, see
from ..base.symbols cimport (
    DEP_AMOD, DEP_CASE, DEP_CCOMP, DEP_COMPOUND, DEP_CONJ, DEP_DET, DEP_FLAT, DEP_NMOD_DESC, DEP_NMOD_POSS, DEP_NSUBJ,
    DEP_NSUBJ_PASS, DEP_OBJ, DEP_PARATAXIS, TAG_CD, TAG_CLOSE_QUOTE, TAG_JJ, TAG_NNPS, TAG_NNS, TAG_OPEN_QUOTE,
    TAG_POS, TAG_PRP, TAG_PRP_POSSESSIVE, bracket_step, is_noun, is_proper_noun, is_verb,
)
from .lexicon cimport SPEECH_VERB, Gender
from .words cimport WORD_DOUBLE_QUOTE, WORD_OPEN, ClosedWord, classify_word, is_personal_pronoun


cdef enum:
    MAX_NAME_TOKENS = 8
    MAX_QUOTATION_TOKENS = 400  # an opening mark with no partner must not swallow the document
    REPORTING_REACH = 12  # tokens between a quotation and its verb of saying


@cython.final
cdef class Analysis:
    """Needs the document's lexemes, tags and trees."""

    def __cinit__(self, Doc doc not None, Lexicon lexicon not None):
        self.doc, self.lexicon = doc, lexicon
        self.tokens, self.n_tokens = doc.tokens, doc.n_tokens
        with nogil:
            describe_words(self)
            link_children(self)
            measure_subtrees(self)
            find_names(self)
            chain_repetitions(self)
            find_quotations(self)

    def set_gender(self, Py_ssize_t start, Py_ssize_t end, Gender gender):
        """Settle the gender of any mention whose head holds one of these tokens."""
        cdef Py_ssize_t index
        for index in range(max(start, 0), min(end, self.n_tokens)):
            self.nodes[index].hinted_gender = gender


cdef int describe_words(Analysis analysis) except -1 nogil:
    cdef Node blank
    cdef Node* node
    cdef const Token* token
    cdef ClosedWord closed
    cdef int32_t index
    memset(&blank, 0, sizeof(Node))
    blank.lexeme = &analysis.lexicon.lexemes[0]
    blank.first = blank.last = blank.first_child = blank.next_sibling = blank.name_root = NONE
    blank.determiner = blank.marker = blank.subject = blank.quotation = NONE
    blank.previous_same = blank.next_same = NONE
    analysis.padded_nodes.assign(analysis.n_tokens + 2 * PADDING, blank)
    analysis.nodes = analysis.padded_nodes.data() + <int>PADDING
    analysis.open_brackets.resize(analysis.n_tokens + 1)
    for index in range(analysis.n_tokens):
        token, node = &analysis.tokens[index], &analysis.nodes[index]
        analysis.open_brackets[index + 1] = analysis.open_brackets[index] + bracket_step(token.tag)
        node.lexeme = &analysis.lexicon.lexemes[token.lexeme]
        node.first = node.last = node.name_start = node.name_root = index
        node.name_end = index + 1
        node.lemma = <uint32_t>token.norm
        if (token.tag == TAG_NNS or token.tag == TAG_NNPS) and node.lexeme.noun_lemma:
            node.lemma = node.lexeme.noun_lemma
        elif is_verb(token.tag) and node.lexeme.verb_lemma:
            node.lemma = node.lexeme.verb_lemma
        closed = classify_word(token.norm)
        node.word, node.reflexive = closed.word, closed.reflexive
        # "US", "mine" and "'s" are pronouns only where the tagger says so.
        if is_personal_pronoun(node.word) and token.tag != TAG_PRP and token.tag != TAG_PRP_POSSESSIVE:
            node.word = WORD_OPEN
    return 0


cdef void link_children(Analysis analysis) noexcept nogil:
    cdef int32_t child, label
    cdef Node* parent
    for child in range(analysis.n_tokens - 1, -1, -1):
        if analysis.governor(child) == NONE:
            continue
        parent, label = &analysis.nodes[analysis.tokens[child].head], analysis.tokens[child].label
        analysis.nodes[child].next_sibling = parent.first_child
        parent.first_child = child
        parent.child_labels |= <uint64_t>1 << label
        if label == DEP_DET or label == DEP_NMOD_POSS:
            parent.determiner = child
        elif label == DEP_CASE and analysis.tokens[child].tag != TAG_POS:
            parent.marker = child
        elif label == DEP_NSUBJ or label == DEP_NSUBJ_PASS:
            parent.subject = child


cdef int measure_subtrees(Analysis analysis) except -1 nogil:
    cdef vector[int32_t] top_down
    cdef int32_t index, token, child
    cdef Node* parent
    top_down.reserve(analysis.n_tokens)
    for token in range(analysis.n_tokens):
        if analysis.governor(token) == NONE:
            top_down.push_back(token)
    for index in range(analysis.n_tokens):
        token = top_down[index]
        child = analysis.nodes[token].first_child
        while child != NONE:
            analysis.nodes[child].depth = analysis.nodes[token].depth + 1
            top_down.push_back(child)
            child = analysis.nodes[child].next_sibling
    for index in range(analysis.n_tokens - 1, -1, -1):
        token = top_down[index]
        parent = &analysis.nodes[analysis.tokens[token].head]
        parent.first = min(parent.first, analysis.nodes[token].first)
        parent.last = max(parent.last, analysis.nodes[token].last)
    return 0


cdef inline bint continues_name(Analysis analysis, int32_t index) noexcept nogil:
    """Whether a token is a proper noun that only spells out the proper noun above it."""
    cdef const Token* token = &analysis.tokens[index]
    if token.label == DEP_AMOD:
        if not token.flags & CAPITALISED or token.flags & SENTENCE_START:
            return False
    elif not (token.label == DEP_FLAT or token.label == DEP_COMPOUND or token.label == DEP_NMOD_DESC):
        return False
    elif not is_proper_noun(token.tag):
        return False
    return token.head != index and is_proper_noun(analysis.tokens[token.head].tag)


cdef inline bint spells_name_of(Analysis analysis, int32_t index, int32_t root) noexcept nogil:
    cdef int _step
    for _step in range(MAX_NAME_TOKENS):
        if not continues_name(analysis, index):
            break
        index = analysis.tokens[index].head
    return index == root


cdef void find_names(Analysis analysis) noexcept nogil:
    cdef int32_t root, start, end, index
    for root in range(analysis.n_tokens):
        if not is_proper_noun(analysis.tokens[root].tag) or continues_name(analysis, root):
            continue
        start, end = root, root + 1
        while end - start < MAX_NAME_TOKENS and spells_name_of(analysis, end, root):
            end += 1
        while end - start < MAX_NAME_TOKENS and spells_name_of(analysis, start - 1, root):
            start -= 1
        for index in range(start, end):
            analysis.nodes[index].name_start, analysis.nodes[index].name_end = start, end
            analysis.nodes[index].name_root = root


cdef int chain_repetitions(Analysis analysis) except -1 nogil:
    cdef LastSeen lemmas
    cdef int32_t index, previous, tag
    reserve(&lemmas, analysis.n_tokens)
    for index in range(analysis.n_tokens):
        tag = analysis.tokens[index].tag
        if is_noun(tag) or is_verb(tag) or tag == TAG_CD or tag == TAG_JJ:
            previous = see(&lemmas, analysis.nodes[index].lemma, index)
            if previous != NONE:
                analysis.nodes[index].previous_same = previous
                analysis.nodes[index].n_before = analysis.nodes[previous].n_before + 1
                analysis.nodes[previous].next_same = index
    for index in range(analysis.n_tokens - 1, -1, -1):
        if analysis.nodes[index].next_same != NONE:
            analysis.nodes[index].n_after = analysis.nodes[analysis.nodes[index].next_same].n_after + 1
    return 0


cdef inline bint opens_quotation(Analysis analysis, int32_t index) noexcept nogil:
    cdef bint space_before = index == 0 or analysis.tokens[index].flags & SPACE_BEFORE
    cdef bint space_after = analysis.tokens[index + 1].flags & SPACE_BEFORE
    if analysis.tokens[index].tag != TAG_OPEN_QUOTE and analysis.nodes[index].word != WORD_DOUBLE_QUOTE:
        return False
    if (space_before != 0) != (space_after != 0):
        return space_before
    return analysis.tokens[index].tag == TAG_OPEN_QUOTE


cdef inline bint closes_quotation(Analysis analysis, int32_t index, int32_t opening) noexcept nogil:
    if analysis.nodes[opening].word == WORD_DOUBLE_QUOTE:
        return analysis.nodes[index].word == WORD_DOUBLE_QUOTE
    return analysis.tokens[index].tag == TAG_CLOSE_QUOTE and analysis.nodes[index].word != WORD_DOUBLE_QUOTE


cdef int find_quotations(Analysis analysis) except -1 nogil:
    cdef int32_t start = 0, end, index
    cdef size_t number
    while start < analysis.n_tokens:
        end = start + 1
        if opens_quotation(analysis, start):
            while end < min(analysis.n_tokens, start + MAX_QUOTATION_TOKENS):
                if analysis.tokens[end].flags & PARAGRAPH_BEFORE:
                    break
                if closes_quotation(analysis, end, start):
                    # Speech that runs over paragraphs opens again without having closed.
                    end += not (analysis.tokens[end].flags & SENTENCE_START and opens_quotation(analysis, end))
                    break
                end += 1
            for index in range(start, end):
                analysis.nodes[index].quotation = analysis.quotations.size()
            analysis.quotations.push_back(Quotation(start=start, end=end, speaker=NONE))
        start = end
    for number in range(analysis.quotations.size()):
        analysis.quotations[number].speaker = find_speaker(analysis, number)
    return 0


cdef int32_t reporting_subject(Analysis analysis, int32_t verb) noexcept nogil:
    """Who speaks, if the token is a verb of saying outside any quotation."""
    cdef const Node* node = &analysis.nodes[verb]
    cdef int32_t child = node.first_child
    if not is_verb(analysis.tokens[verb].tag):
        return NONE
    if not node.lexeme.flags & SPEECH_VERB and analysis.tokens[verb].label != DEP_PARATAXIS:
        if not (analysis.has_child(verb, DEP_CCOMP) and analysis.nodes[node.first].quotation != NONE):
            return NONE
    if node.subject != NONE and analysis.nodes[node.subject].quotation == NONE:
        return node.subject
    if analysis.tokens[verb].label == DEP_CONJ and analysis.nodes[analysis.tokens[verb].head].quotation == NONE:
        return analysis.nodes[analysis.tokens[verb].head].subject
    # The subject in "said Anna" is often parsed as an object.
    while child != NONE:
        if child > verb and analysis.tokens[child].label == DEP_OBJ and analysis.nodes[child].quotation == NONE:
            return child
        child = analysis.nodes[child].next_sibling
    return NONE


cdef int32_t nearest_reporter(Analysis analysis, int32_t mark, int step) noexcept nogil:
    cdef int32_t index = mark + step, speaker
    while (index - mark) * step <= REPORTING_REACH and analysis.nodes[index].quotation == NONE:
        if analysis.tokens[index].sentence < 0:
            break
        if analysis.tokens[index].sentence != analysis.tokens[mark].sentence:
            # A lower-case word after the mark carries the sentence on, whatever the splitter thought.
            if step < 0 or analysis.tokens[mark + 1].flags & (CAPITALISED | HAS_LETTER) != HAS_LETTER:
                break
        speaker = reporting_subject(analysis, index)
        if speaker != NONE:
            return speaker
        index += step
    return NONE


cdef int32_t find_speaker(Analysis analysis, size_t number) noexcept nogil:
    cdef Quotation quotation = analysis.quotations[number]
    cdef int32_t index, speaker = nearest_reporter(analysis, quotation.start, -1)
    if speaker == NONE:
        speaker = nearest_reporter(analysis, quotation.end - 1, 1)
    if speaker != NONE or number == 0:
        return speaker
    # '"No," she said. "Never."' has one speaker, but two quotations that touch are two turns.
    cdef Quotation previous = analysis.quotations[number - 1]
    if not 0 < quotation.start - previous.end <= 2 * REPORTING_REACH:
        return NONE
    for index in range(previous.end, quotation.start + 1):
        if analysis.tokens[index].flags & PARAGRAPH_BEFORE:
            return NONE
    return previous.speaker
