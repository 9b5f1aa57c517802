"""Widens a head to its whole mention. Each side is scored at every place where it could stop."""
cimport cython
from libc.stdint cimport int32_t, uint64_t

from ..base.doc cimport CAPITALISED, NONE, SPACE_BEFORE, Token
from ..base.log_odds cimport IMPOSSIBLE
from ..base.symbols cimport (
    DEP_AMOD, DEP_AUX, DEP_AUX_PASS, DEP_COP, DEP_DET, DEP_NMOD_POSS, DEP_PUNCT, TAG_CC, TAG_CLOSE_BRACKET,
    TAG_CLOSE_QUOTE, TAG_COLON, TAG_COMMA, TAG_HYPHEN, TAG_IN, TAG_MD, TAG_OPEN_BRACKET, TAG_OPEN_QUOTE, TAG_POS,
    TAG_TO, TAG_VB, TAG_VBD, TAG_VBP, TAG_VBZ, TAG_WDT, TAG_WP, bracket_step, is_punctuation, is_verb,
)
from ..base.vector cimport vector
from ..linear.features cimport GAZETTEER, NPMI, TREE, FeatureRows, Features, Weights, add, bucket, int32_array
from ..mentions.candidates cimport FORM_VERB, KIND_PRONOUN
from ..mentions.mentions cimport Mention, Mentions
from ..text.analysis cimport Analysis, Node


cdef enum:
    LEFT = -1
    RIGHT = 1
    LEFT_REACH = 4  # tokens past the provisional extent
    RIGHT_REACH = 7
    PRONOUN_REACH = 1
    MAX_REACH = 80  # tokens past the head
    MAX_CLIMB = 12
    MAX_ECHO = 8

# One side of a mention, as it grows from the head.
cdef struct Edge:
    int step  # LEFT or RIGHT
    int32_t inside  # the outermost token so far
    int32_t provisional  # the outermost token by the tree
    int32_t limit  # the last value that `inside` may take
    int32_t length  # tokens taken so far
    int32_t echo  # how many tokens on this side are the same around another occurrence of the head
    int brackets  # opened and not closed
    int n_commas
    int n_verbs
    int32_t first_stray  # the first token taken that hangs from outside the mention
    int n_strays
    int32_t furthest_governor  # of the tokens taken, in the direction of growth


cdef int32_t echo_length(Analysis analysis, int32_t word, int32_t other, int32_t inside, int step) noexcept nogil:
    cdef int32_t length = 0, here = inside + step, there = other + here - word
    if other == NONE:
        return -1
    while length < MAX_ECHO and 0 <= there < analysis.n_tokens and 0 <= here < analysis.n_tokens:
        if analysis.tokens[here].norm != analysis.tokens[there].norm:
            break
        length, here, there = length + 1, here + step, there + step
    return length


cdef Edge edge_of(Analysis analysis, const Mention* mention, int step) noexcept nogil:
    cdef Edge edge
    cdef int reach = LEFT_REACH if step == LEFT else RIGHT_REACH
    if mention.kind == KIND_PRONOUN or mention.form == FORM_VERB:
        reach = PRONOUN_REACH
    edge.step = step
    if step == LEFT:
        edge.inside, edge.provisional = mention.head.start, mention.start
        edge.limit = max(mention.start - reach, edge.inside - MAX_REACH, analysis.doc.sentence_bounds[mention.sentence])
        edge.limit = min(edge.limit, edge.inside)
    else:
        edge.inside, edge.provisional = mention.head.end - 1, mention.end - 1
        edge.limit = min(
            mention.end + reach, edge.inside + MAX_REACH, analysis.doc.sentence_bounds[mention.sentence + 1]
        )
        edge.limit = max(edge.limit - 1, edge.inside)
    edge.length = edge.brackets = edge.n_commas = edge.n_verbs = edge.n_strays = 0
    edge.first_stray, edge.furthest_governor = NONE, edge.inside
    edge.echo = max(
        echo_length(analysis, mention.word, analysis.nodes[mention.word].previous_same, edge.inside, step),
        echo_length(analysis, mention.word, analysis.nodes[mention.word].next_same, edge.inside, step),
    )
    return edge


cdef void grow(Analysis analysis, const Mention* mention, Edge* edge) noexcept nogil:
    edge.inside += edge.step
    edge.length += 1
    cdef const Token* token = &analysis.tokens[edge.inside]
    edge.brackets += edge.step * bracket_step(token.tag)
    edge.n_commas += token.tag == TAG_COMMA
    edge.n_verbs += is_verb(token.tag)
    if token.label == DEP_PUNCT:
        return
    if (token.head - edge.furthest_governor) * edge.step > 0:
        edge.furthest_governor = token.head
    if token.head == edge.inside or (token.head - mention.root) * edge.step < 0:
        edge.n_strays += 1
        if edge.first_stray == NONE:
            edge.first_stray = edge.inside


cdef bint may_stop(Analysis analysis, const Edge* edge) noexcept nogil:
    """No mention begins or ends with some words, unless the tree says so."""
    cdef const Token* last = &analysis.tokens[edge.inside]
    if edge.length == 0 or edge.inside == edge.provisional:
        return True
    if last.tag in (TAG_IN, TAG_TO, TAG_CC, TAG_MD, TAG_COMMA, TAG_COLON, TAG_HYPHEN, TAG_WDT, TAG_WP):
        return False
    if edge.step == LEFT:
        return last.tag not in (TAG_POS, TAG_VB, TAG_VBD, TAG_VBP, TAG_VBZ, TAG_CLOSE_BRACKET, TAG_CLOSE_QUOTE)
    if last.label in (DEP_DET, DEP_AMOD, DEP_AUX, DEP_AUX_PASS, DEP_COP, DEP_NMOD_POSS) and last.head > edge.inside:
        return False
    return last.tag != TAG_OPEN_BRACKET and last.tag != TAG_OPEN_QUOTE


cdef bint advance(Analysis analysis, const Mention* mention, Edge* edge) noexcept nogil:
    """Move on to the next place to stop, if there is one."""
    while edge.inside != edge.limit:
        grow(analysis, mention, edge)
        if may_stop(analysis, edge):
            return True
    return False


cdef int32_t branch_of(Analysis analysis, const Mention* mention, int32_t token) noexcept nogil:
    """The top of the largest subtree that holds the token but not the head."""
    cdef int _step
    for _step in range(MAX_CLIMB):
        if analysis.governor(token) == NONE or analysis.dominates(analysis.tokens[token].head, mention.root):
            break
        token = analysis.tokens[token].head
    return token


cdef void attachment_features(
    Analysis analysis, const Mention* mention, const Edge* edge, int32_t opener, Features* features
) noexcept nogil:
    """A second opinion on the phrase that a preposition, comma or bracket opens."""
    cdef int32_t phrase = analysis.tokens[opener].head
    cdef uint64_t word = analysis.tokens[opener].norm
    cdef bint at_head = edge.length == 0
    add(features, "attach: governor", word, analysis.nodes[mention.governor].lemma, at_head)
    add(features, "attach: role, form", word, mention.role, mention.form, at_head)
    add(features, "attach: classes", word, mention.noun_class, mention.kind, analysis.nodes[phrase].name_class, at_head)
    add(features, "attach: senses", word, mention.lexeme.noun_supersense, analysis.nodes[phrase].lexeme.noun_supersense)
    add(features, "attach: phrase", word, analysis.tokens[phrase].label, analysis.tokens[phrase].tag, mention.kind)
    add(features, "attach: repeats", word, mention.previous_same_core != NONE, mention.kind, at_head)


cdef void stop_features(Analysis analysis, const Mention* mention, const Edge* edge, Features* features) noexcept nogil:
    cdef int step = edge.step, form = mention.form, kind = mention.kind
    cdef int32_t outside = edge.inside + step
    if analysis.tokens[outside].sentence != mention.sentence:
        outside = NONE
    cdef const Token* last = &analysis.tokens[edge.inside]
    cdef const Token* beyond = &analysis.tokens[outside]
    cdef const Token* further = &analysis.tokens[NONE if outside == NONE else outside + step]
    cdef int32_t excess = (edge.inside - edge.provisional) * step
    cdef int place = (excess > 0) - (excess < 0)
    cdef bint at_head = edge.length == 0
    cdef bint spaced = (beyond.flags if step == RIGHT else last.flags) & SPACE_BEFORE
    add(features, "stop: length", step, bucket(edge.length), form)
    add(features, "stop: last word", step, 0 if at_head else last.norm)
    add(features, "stop: next word", step, beyond.norm, at_head)
    add(features, "stop: next word, kind", step, beyond.norm, kind, at_head)
    add(features, "stop: tags", step, last.tag, beyond.tag, at_head)
    add(features, "stop: next tags", step, beyond.tag, further.tag, at_head)
    add(features, "stop: capitals", step, last.flags & CAPITALISED, beyond.flags & CAPITALISED,
        further.flags & CAPITALISED, spaced, kind)
    add(features, "stop: brackets", step, edge.brackets, beyond.tag if edge.brackets else 0)
    add(features, "stop: commas, verbs", step, min(edge.n_commas, 2), min(edge.n_verbs, 2), is_punctuation(beyond.tag))
    add(features, "stop: echo", step, kind, edge.echo < 0, max(-2, min(edge.length - edge.echo, 2)), at_head)
    cdef const Node* after_gap = &analysis.nodes[outside if step == RIGHT else edge.inside]
    if features.groups & NPMI:
        add(features, "stop: cohesion", step, after_gap.cohesion, kind, at_head)
    if features.groups & GAZETTEER and outside != NONE:
        add(features, "stop: inside a title or name", step, kind,
            after_gap.title_start < max(outside, edge.inside) < after_gap.title_end,
            analysis.nodes[outside].name_class != 0, analysis.nodes[edge.inside].name_class != 0)
    if at_head:
        add(features, "stop: lemma, next word", step, mention.lemma, beyond.norm)
    if step == RIGHT and (beyond.tag == TAG_IN or beyond.tag == TAG_COMMA or beyond.tag == TAG_OPEN_BRACKET):
        attachment_features(analysis, mention, edge, outside, features)
    if not features.groups & TREE:
        return
    cdef int32_t branch = NONE if outside == NONE else branch_of(analysis, mention, outside)
    cdef int32_t taken = NONE if at_head else branch_of(analysis, mention, edge.inside)
    cdef bint next_is_own = analysis.tokens[branch].head == mention.root and branch != NONE
    cdef bint last_is_own = analysis.tokens[taken].head == mention.root and taken != NONE
    cdef bint dangling = (edge.furthest_governor - edge.inside) * step > 0
    add(features, "stop: excess", step, place, bucket(excess * place), kind)
    add(features, "stop: place, form", step, place, form, at_head)
    add(features, "stop: place, next word", step, place, beyond.norm)
    add(features, "stop: place, role", step, place, mention.role, beyond.tag)
    add(features, "stop: next branch", step, analysis.tokens[branch].label, next_is_own, branch == taken, kind)
    add(features, "stop: next branch, word", step, analysis.tokens[branch].label, next_is_own, beyond.norm)
    add(features, "stop: last branch", step, analysis.tokens[taken].label, last_is_own, branch == taken, form)
    add(features, "stop: labels", step, last.label, beyond.label, place)
    add(features, "stop: dangling", step, dangling, place, last.tag)
    add(features, "stop: strays", step, min(edge.n_strays, 2), analysis.tokens[edge.first_stray].label,
        analysis.tokens[analysis.nodes[edge.first_stray].marker].norm)
    add(features, "stop: first taken", step,
        0 if at_head else analysis.tokens[edge.inside - step * (edge.length - 1)].norm, place, mention.role)


@cython.final
cdef class Boundaries:
    """With `ranked`, a side stops at its best place. Otherwise it stops at the first that scores above 0."""

    cdef Weights weights
    cdef readonly bint ranked

    def __cinit__(self, arrays, groups, bint ranked):
        self.weights = Weights(arrays, "boundaries", 1, groups)
        self.ranked = ranked

    cdef int32_t outermost(self, Analysis analysis, const Mention* mention, int step, int32_t* margin) noexcept nogil:
        """Lowers `margin` to the best place's lead over the next best."""
        cdef Edge edge = edge_of(analysis, mention, step)
        cdef Features features
        cdef int32_t score, best_score = IMPOSSIBLE, runner_up = IMPOSSIBLE, best = edge.inside
        while True:
            self.weights.begin(&features)
            stop_features(analysis, mention, &edge, &features)
            score = self.weights.total(&features)
            runner_up = max(runner_up, min(score, best_score))
            if score > best_score or not self.ranked:
                best_score, best = score, edge.inside
            if (score > 0 and not self.ranked) or not advance(analysis, mention, &edge):
                margin[0] = min(margin[0], best_score - runner_up)
                return best

    def extents(self, Mentions found not None, const int32_t[::1] clusters not None):
        """Each mention's start and end, and by how much its less certain side beat the next best place.

        Mentions that are in no cluster keep their provisional extents.
        """
        cdef vector[int32_t] starts, ends, margins = vector[int32_t](found.count, -IMPOSSIBLE)
        cdef const Mention* mention
        cdef int32_t index
        if clusters.shape[0] != found.count:
            raise ValueError("There must be one cluster number for each mention.")
        with nogil:
            for index in range(found.count):
                mention = &found.mentions[index]
                if clusters[index] == NONE or mention.head.extent.end:
                    starts.push_back(mention.start)
                    ends.push_back(mention.end)
                else:
                    starts.push_back(self.outermost(found.analysis, mention, LEFT, &margins[index]))
                    ends.push_back(self.outermost(found.analysis, mention, RIGHT, &margins[index]) + 1)
        return int32_array(starts), int32_array(ends), int32_array(margins)

    def training_rows(self, Mentions found not None, extents, FeatureRows rows not None):
        """Append a row for each place to stop, given `(mention, start, end)` for the true extents.

        Return `(first row, true row, end row)` for each side whose true place is within reach.
        """
        cdef Features features
        cdef Edge edge
        cdef const Mention* mention
        cdef Py_ssize_t index
        cdef int32_t start, end, target
        cdef int step
        sides = []
        for index, start, end in extents:
            if not 0 <= index < found.count:
                raise ValueError(f"There is no mention {index}.")
            mention = &found.mentions[index]
            for step, target in ((LEFT, start), (RIGHT, end - 1)):
                edge = edge_of(found.analysis, mention, step)
                first_row, true_row = len(rows), None
                while True:
                    if edge.inside == target:
                        true_row = len(rows)
                    self.weights.begin(&features)
                    stop_features(found.analysis, mention, &edge, &features)
                    rows.append(&features)
                    if not advance(found.analysis, mention, &edge):
                        break
                if true_row is not None:
                    sides.append((first_row, true_row, len(rows)))
        return sides
