"""From a column of texts to the arrays of a column of clusters, with no Python object for a plain text."""
cimport cython
from libc.stdint cimport int32_t, int64_t, uint8_t, uint32_t

from ..base.doc cimport Doc
from ..base.vector cimport vector
from ..clusters.rows cimport Row
from ..text.signs cimport is_plain
from .compiled cimport Driver, Pass

import numpy as np


cdef enum:
    GROUP = 8  # texts that go through the driver together,
    GROUP_BYTES = 1000  # unless they have more than this
    MOST_BYTES = 1 << 24  # of a text. Python takes a longer one, and knows the limit.

cdef struct Utf8:
    const uint8_t* data
    const int64_t* offsets


@cython.final
cdef class Clusters:
    """Of some texts, in Arrow's layout for a list of lists of spans."""

    cdef vector[int64_t] starts, ends  # of each mention
    cdef vector[int64_t] clusters, texts  # each one's first mention, and each one's first cluster

    cdef int append(self, const Row* rows, size_t count) except -1 nogil:
        cdef size_t number
        self.texts.push_back(self.clusters.size())
        for number in range(count):
            if number == 0 or rows[number].cluster != rows[number - 1].cluster:
                self.clusters.push_back(self.starts.size())
            self.starts.push_back(rows[number].start)
            self.ends.push_back(rows[number].end)
        return 0

    def add(self, rows):
        """A further text, by its result's rows."""
        cdef bytes content = rows.tobytes()
        self.append(<const Row*><const char*>content, len(content) // sizeof(Row))

    def arrays(self):
        """The mentions' starts and ends, the clusters' bounds among those, and the texts' among the clusters."""
        return (
            as_array(self.starts), as_array(self.ends), np.append(as_array(self.clusters), self.starts.size()),
            np.append(as_array(self.texts), self.clusters.size()),
        )

    def lists(self):
        """What `Resolution.spans` would give for each text."""
        starts, ends, clusters, texts = [own.tolist() for own in self.arrays()]
        return cut(cut(list(zip(starts, ends)), clusters), texts)


cdef object as_array(const vector[int64_t]& values):
    return np.frombuffer((<char*>values.data())[:values.size() * sizeof(int64_t)], np.int64)


cdef list cut(list items, list bounds):
    return [items[start:end] for start, end in zip(bounds, bounds[1:])]


cdef int read_utf8(const uint8_t* data, int32_t size, vector[uint32_t]& wide, Doc doc) except -1 nogil:
    """The document then has this text. ASCII is read where it lies."""
    cdef int32_t place, n_following
    cdef uint8_t bits = 0
    for place in range(size):
        bits |= data[place]
    doc.text_kind, doc.text_data, doc.n_characters = 1, data, size
    if bits < 0x80:
        return 0
    wide.resize(size)
    place = doc.n_characters = 0
    cdef uint32_t* out = wide.data()
    while place < size:
        n_following = (data[place] >= 0xC0) + (data[place] >= 0xE0) + (data[place] >= 0xF0)
        out[0], place = data[place] & 0x7F >> n_following, place + 1
        while n_following and place < size:
            out[0], place, n_following = out[0] << 6 | data[place] & 0x3F, place + 1, n_following - 1
        out += 1
    doc.text_kind, doc.text_data, doc.n_characters = sizeof(uint32_t), wide.data(), out - wide.data()
    return 0


@cython.final
cdef class Reading:
    """The passes of one call, each of which serves many texts in turn."""

    cdef Driver driver
    cdef Clusters clusters
    cdef object by_python
    cdef list held
    cdef vector[void*] passes, waiting
    cdef vector[vector[uint32_t]] characters

    def __cinit__(self, Driver driver, by_python):
        self.driver, self.by_python, self.clusters = driver, by_python, Clusters()
        self.held = [Pass(driver, Doc(""), False) for _ in range(GROUP if driver is not None else 0)]
        for own in self.held:
            self.passes.push_back(<void*>own)
        self.characters.resize(GROUP)

    cdef int read(self, Utf8 texts, int64_t count) except -1 nogil:
        cdef int64_t number
        for number in range(count):
            if not self.take(texts.data + texts.offsets[number], texts.offsets[number + 1] - texts.offsets[number]):
                self.flush(number)
                self.leave(number)
            elif self.waiting.size() == GROUP or (
                texts.offsets[number + 1] - texts.offsets[number + 1 - self.waiting.size()] > GROUP_BYTES
            ):
                self.flush(number + 1)
        return self.flush(count)

    cdef int take(self, const uint8_t* data, int64_t size) except -1 nogil:
        """Return whether the text is one for the driver, and so now waits for it."""
        if self.passes.empty() or size > MOST_BYTES:
            return False
        cdef void* free = self.passes[self.waiting.size()]
        read_utf8(data, size, self.characters[self.waiting.size()], (<Pass>free).doc)
        if not is_plain((<Pass>free).doc):
            return False
        self.waiting.push_back(free)
        return True

    cdef int flush(self, int64_t end) except -1 nogil:
        """The texts that wait are those before `end`."""
        cdef size_t place
        cdef vector[Row]* rows
        if not self.waiting.empty():
            self.driver.drive(self.waiting)
        for place in range(self.waiting.size()):
            rows = &(<Pass>self.waiting[place]).rows
            if (<Pass>self.waiting[place]).is_finished:
                self.clusters.append(rows.data(), rows.size())
            else:
                self.leave(end - self.waiting.size() + place)
        self.waiting.clear()
        return 0

    cdef int leave(self, int64_t number) except -1 nogil:
        with gil:
            self.clusters.add(self.by_python(number))


def resolve_utf8(Driver driver, const uint8_t[::1] data not None, const int64_t[::1] offsets not None, by_python):
    """The `Clusters` of valid UTF-8 texts. `by_python(number)` gives the rows of each that the driver cannot take.

    With no driver, that is every one.
    """
    cdef Reading reading = Reading(driver, by_python)
    if not len(offsets) or (np.diff(offsets, prepend=0, append=len(data)) < 0).any():
        raise ValueError("The texts' offsets are out of order.")
    cdef uint8_t nothing = 0
    cdef Utf8 texts = Utf8(&nothing, &offsets[0])
    if len(data):
        texts.data = &data[0]
    with nogil:
        reading.read(texts, offsets.shape[0] - 1)
    return reading.clusters
