# The hash functions. They are part of the model format: tests/text/test_hashing.py pins their values.
from libc.stdint cimport uint32_t, uint64_t


cdef inline uint64_t empty_hash() noexcept nogil:
    return 0xCBF29CE484222325ULL


cdef inline uint64_t hash_character(uint64_t state, uint32_t character) noexcept nogil:
    """One step of FNV-1a, over code points rather than bytes."""
    return (state ^ character) * 0x100000001B3ULL


cdef inline uint64_t combine(uint64_t state, uint64_t value) noexcept nogil:
    """Fold a value into a hash. The order of values matters, and the high bits are the best mixed."""
    return (((state << 27) | (state >> 37)) ^ value) * 0x9E3779B97F4A7C15ULL


cdef inline uint32_t high_bits(uint64_t key, int n_bits) noexcept nogil:
    """An index into a table of 2**n_bits entries, from a hash that `combine` has mixed."""
    return <uint32_t>(key >> (64 - n_bits))
