"""Joins the pieces of a text that is read in place of the caller's, and keeps each character's place."""
from libc.stdint cimport int32_t

import numpy as np


def joined(list pieces not None):
    """Of (start, end, string): the text, and the start and the end of each of its characters.

    A piece that keeps its length keeps each character's place. Of any other, each has the whole.
    """
    cdef list strings = [piece[2] for piece in pieces]
    cdef str string, text = "".join(strings)
    cdef int32_t start, end, index, step, done = 0
    cdef int32_t[:, ::1] places
    places = both = np.empty((2, len(text)), np.int32)
    for piece, string in zip(pieces, strings):
        start, end = piece[0], piece[1]
        step = len(string) == end - start
        end = start + 1 if step else end
        for index in range(len(string)):
            places[0, done + index], places[1, done + index] = start + step * index, end + step * index
        done += len(string)
    return text, both[0], both[1]
