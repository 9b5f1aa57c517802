# Why a link was made.

cdef enum Reason:
    BY_SCORE, BY_NAME, BY_SPEAKER, BY_QUOTATION, BY_HINT

cdef enum:
    NO_CONFIDENCE = -1
