"""A document with what either scorer tells of each token. The rules and the answers read nothing deeper."""
cimport cython

from .quotations cimport number_quotations


@cython.final
cdef class Tagged:
    def __cinit__(self, Doc doc not None, Lexicon lexicon not None):
        self.doc, self.lexicon = doc, lexicon

    cdef int prepare(self) except -1 nogil:
        """Finds the quotations. The scorer then fills in the tags and the classes."""
        self.tags.resize(self.doc.n_tokens)
        self.classes.resize(self.doc.n_tokens)
        return number_quotations(self.doc, self.quotations)
