# A map from a key to the last position at which a document showed it.
from libc.stdint cimport int32_t, uint32_t, uint64_t

from .hashing cimport combine, high_bits
from .vector cimport vector


cdef enum:
    NOWHERE = -1

cdef struct Sighting:
    uint32_t fingerprint
    int32_t position

cdef struct LastSeen:
    vector[Sighting] slots
    int n_bits


cdef inline int reserve(LastSeen* table, size_t max_keys) except -1 nogil:
    """Empty the table. It never grows, so `max_keys` must be a true bound."""
    table.n_bits = 2
    while (<size_t>1 << table.n_bits) < max_keys + max_keys // 2 + 1:
        table.n_bits += 1
    table.slots.assign(<size_t>1 << table.n_bits, Sighting(fingerprint=0, position=NOWHERE))
    return 0


cdef inline Sighting* probe(LastSeen* table, uint64_t key) noexcept nogil:
    cdef uint64_t mixed = combine(0, key)
    cdef uint32_t slot = high_bits(mixed, table.n_bits), fingerprint = <uint32_t>(mixed ^ (mixed >> 32))
    while table.slots[slot].position != NOWHERE and table.slots[slot].fingerprint != fingerprint:
        slot = (slot + 1) & (table.slots.size() - 1)
    table.slots[slot].fingerprint = fingerprint  # harmless in an empty slot, and saves `see` a second hash
    return &table.slots[slot]


cdef inline int32_t last_seen(LastSeen* table, uint64_t key) noexcept nogil:
    return probe(table, key).position


cdef inline int32_t see(LastSeen* table, uint64_t key, int32_t position) noexcept nogil:
    """Record a sighting, and return the one before it."""
    cdef Sighting* sighting = probe(table, key)
    cdef int32_t previous = sighting.position
    sighting.position = position
    return previous
