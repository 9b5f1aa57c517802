# Why a link was made, and the scale of its confidence.

cdef enum Reason:
    BY_SCORE, BY_NAME, BY_SPEAKER, BY_QUOTATION, BY_HINT

cdef enum:
    CERTAINTY = 10000
    NO_CONFIDENCE = -1
