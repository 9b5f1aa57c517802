# The closed sets of Penn tags and Universal Dependencies labels. Their numbers are part of the model format.

cpdef enum Tag:
    TAG_NONE, TAG_CC, TAG_CD, TAG_DT, TAG_EX, TAG_FW, TAG_IN, TAG_JJ, TAG_JJR, TAG_JJS, TAG_LS, TAG_MD
    TAG_NN, TAG_NNS, TAG_NNP, TAG_NNPS, TAG_PDT, TAG_POS, TAG_PRP, TAG_PRP_POSSESSIVE
    TAG_RB, TAG_RBR, TAG_RBS, TAG_RP, TAG_SYM, TAG_TO, TAG_UH
    TAG_VB, TAG_VBD, TAG_VBG, TAG_VBN, TAG_VBP, TAG_VBZ, TAG_WDT, TAG_WP, TAG_WP_POSSESSIVE, TAG_WRB
    TAG_ADD, TAG_OTHER, TAG_CURRENCY
    TAG_STOP, TAG_COMMA, TAG_COLON, TAG_HYPHEN, TAG_OPEN_QUOTE, TAG_CLOSE_QUOTE
    TAG_OPEN_BRACKET, TAG_CLOSE_BRACKET, TAG_NFP

cpdef enum Label:
    DEP_NONE, DEP_ROOT, DEP_NSUBJ, DEP_NSUBJ_PASS, DEP_CSUBJ, DEP_OBJ, DEP_IOBJ, DEP_CCOMP, DEP_XCOMP
    DEP_OBL, DEP_OBL_AGENT, DEP_OBL_UNMARKED, DEP_VOCATIVE, DEP_EXPL, DEP_DISLOCATED, DEP_ADVCL, DEP_ADVMOD
    DEP_DISCOURSE, DEP_AUX, DEP_AUX_PASS, DEP_COP, DEP_MARK, DEP_NMOD, DEP_NMOD_POSS, DEP_NMOD_DESC
    DEP_NMOD_UNMARKED, DEP_APPOS, DEP_NUMMOD, DEP_ACL, DEP_ACL_RELCL, DEP_AMOD, DEP_DET, DEP_DET_PREDET
    DEP_CASE, DEP_CONJ, DEP_CC, DEP_CC_PRECONJ, DEP_FIXED, DEP_FLAT, DEP_COMPOUND, DEP_COMPOUND_PRT
    DEP_LIST, DEP_PARATAXIS, DEP_REPARANDUM, DEP_PUNCT, DEP_DEP

cdef enum:
    N_TAGS = <int>TAG_NFP + 1
    N_LABELS = <int>DEP_DEP + 1


cdef inline bint is_proper_noun(int tag) noexcept nogil:
    return tag == TAG_NNP or tag == TAG_NNPS


cdef inline bint is_noun(int tag) noexcept nogil:
    return TAG_NN <= tag <= TAG_NNPS


cdef inline bint is_verb(int tag) noexcept nogil:
    return TAG_VB <= tag <= TAG_VBZ


cdef inline bint is_punctuation(int tag) noexcept nogil:
    return tag >= TAG_STOP


cdef inline int bracket_step(int tag) noexcept nogil:
    if tag == TAG_OPEN_BRACKET or tag == TAG_OPEN_QUOTE:
        return 1
    return -1 if tag == TAG_CLOSE_BRACKET or tag == TAG_CLOSE_QUOTE else 0
