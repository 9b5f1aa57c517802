"""The order of the stages. Resolving, tuning, calibration and error analysis all go through it."""


cdef class Stages:
    """One document's way from its sentences to its mentions.

    A subclass in the kernels does each stage itself. One in Python has a method for each, with `_` before its name.
    """

    cdef int run(self) except -1 nogil:
        self.score()
        self.apply_rules()
        self.link()
        self.describe()
        self.calibrate()
        return self.list_mentions()

    def finish(self):
        self.run()
        return self

    cdef int score(self) except -1 nogil:
        with gil:
            self._score()

    cdef int apply_rules(self) except -1 nogil:
        with gil:
            self._apply_rules()

    cdef int link(self) except -1 nogil:
        with gil:
            self._link()

    cdef int describe(self) except -1 nogil:
        with gil:
            self._describe()

    cdef int calibrate(self) except -1 nogil:
        with gil:
            self._calibrate()

    cdef int list_mentions(self) except -1 nogil:
        with gil:
            self._list_mentions()
