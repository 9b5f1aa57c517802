"""Adds up the parts of each of a corpus's entities."""
cimport cython

from .local_entity cimport FIRST_NAME, ONE_NAME

from hashlib import sha256

from fastcoref._core.clusters.output import ENTITY_TYPES


cpdef str digest_of(str text):
    """It starts with a letter, so that no spreadsheet takes an id for a number."""
    return "n" + sha256(ascii(text).encode()).hexdigest()[:15]


cdef inline int add(dict counts, key, Py_ssize_t count) except -1:
    counts[key] = counts.get(key, 0) + count
    return 0


cdef winner(dict votes):
    """Ties go by value, so that the order of the documents does not matter."""
    return next(iter(votes)) if len(votes) == 1 else max(zip(votes.values(), votes))[1]


@cython.final
@cython.no_gc
cdef class Tally:
    cdef Py_ssize_t n_mentions, n_documents, last_document
    cdef dict aliases, names, classes

    def __cinit__(self):
        self.aliases, self.names, self.classes = {}, {}, {}

    cdef int take(self, tuple local, str home, Py_ssize_t document) except -1:
        """The row goes by the name that is spelled out. A lone name that joins a thing loses its vote for a person."""
        key, name, noun_class, votes, _, n_mentions, aliases, _ = local
        cdef str words = key[0]
        cdef int doubt = key[1]
        cdef bint is_full = home == words or home.startswith(words + "|")
        self.n_mentions += n_mentions
        self.n_documents += self.last_document != document
        self.last_document = document
        add(self.names, name, is_full * max(len(aliases), 1))
        add(self.classes, noun_class, 0 if is_full and doubt in (ONE_NAME, FIRST_NAME) else votes)
        for alias in aliases:
            add(self.aliases, alias, 1)
        return 0

    cdef dict row(self, str home, set fixed):
        cdef dict aliases = self.aliases
        if len(aliases) > 1:
            aliases = {alias: -count for count, alias in sorted([(-count, alias) for alias, count in aliases.items()])}
        return {
            "id": digest_of(home),
            "name": fixed and min(fixed.intersection(self.names), default="") or winner(self.names),
            "type": ENTITY_TYPES[winner(self.classes)],
            "aliases": aliases,
            "n_mentions": self.n_mentions,
            "n_documents": self.n_documents,
        }


def entity_rows(documents, home_of, set fixed):
    """The most mentioned first. `fixed` has the names that the user's table gives."""
    cdef dict tallies = {}, by_size = {}
    cdef Tally tally
    for document, (digest, found) in enumerate(documents, 1):
        for local in found:
            home = home_of(digest, local[0])
            tally = tallies.get(home)
            if tally is None:
                tally = tallies[home] = Tally.__new__(Tally)
            tally.take(local, home, document)
    for home, tally in tallies.items():
        by_size.setdefault(tally.n_mentions, []).append(home)
    for size in sorted(by_size, reverse=True):
        for home in sorted(by_size[size]):
            yield (<Tally>tallies.pop(home)).row(home, fixed)
