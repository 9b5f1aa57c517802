// Hashes a named feature template and its values into a slot of a weight table.
// The hash is part of the model format: tests/test_hashing.py pins it.
#pragma once

#include <cassert>
#include <cstddef>
#include <cstdint>
#include <utility>

#if defined(_MSC_VER)
#define FASTCOREF_ALWAYS_INLINE __forceinline
#else
#define FASTCOREF_ALWAYS_INLINE inline __attribute__((always_inline))
#endif

namespace fastcoref {

constexpr int MAX_FEATURES = 128;

struct Features {
    int n_bits;       // the table has 2**n_bits rows
    uint32_t groups;  // the FeatureGroup bits that this model uses
    std::size_t count;
    uint32_t slots[MAX_FEATURES];
};

// Unrolled and inlined, so that the optimiser folds each template's name into a constant.
template <std::size_t... Index>
FASTCOREF_ALWAYS_INLINE uint64_t hash_template_name(const char* name, std::index_sequence<Index...>) {
    uint64_t state = 0xCBF29CE484222325ULL;
    ((state = (state ^ static_cast<unsigned char>(name[Index])) * 0x100000001B3ULL), ...);
    return state;
}

template <std::size_t Size, typename... Values>
FASTCOREF_ALWAYS_INLINE void add_feature(Features* features, const char (&name)[Size], Values... values) {
    uint64_t state = hash_template_name(name, std::make_index_sequence<Size - 1>{});
    ((state = (((state << 27) | (state >> 37)) ^ static_cast<uint64_t>(values)) * 0x9E3779B97F4A7C15ULL), ...);
    assert(features->count < MAX_FEATURES);
    features->slots[features->count++] = static_cast<uint32_t>(state >> (64 - features->n_bits));
}

}  // namespace fastcoref
