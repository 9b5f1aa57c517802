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

// Adds WIDTH neighbouring columns of each feature's row. A fixed width keeps the sums in registers.
template <int WIDTH>
inline void add_columns(const int16_t* table, std::size_t stride, const Features* features, int32_t* scores) {
    int32_t sums[WIDTH] = {};
    for (std::size_t index = 0; index < features->count; index++) {
        const int16_t* row = table + features->slots[index] * stride;
        for (int column = 0; column < WIDTH; column++) sums[column] += row[column];
    }
    for (int column = 0; column < WIDTH; column++) scores[column] += sums[column];
}

inline void add_columns(const int16_t* table, std::size_t stride, int width, const Features* features, int32_t* scores) {
    for (; width >= 16; width -= 16, table += 16, scores += 16) add_columns<16>(table, stride, features, scores);
    for (; width >= 8; width -= 8, table += 8, scores += 8) add_columns<8>(table, stride, features, scores);
    for (; width >= 4; width -= 4, table += 4, scores += 4) add_columns<4>(table, stride, features, scores);
    for (; width >= 1; width -= 1, table += 1, scores += 1) add_columns<1>(table, stride, features, scores);
}

// Starts to fetch the features' rows, which are scattered over a table larger than the nearest caches.
inline void prefetch_rows(const int16_t* table, std::size_t stride, const Features* features) {
#if defined(__GNUC__)
    for (std::size_t index = 0; index < features->count; index++) {
        __builtin_prefetch(table + features->slots[index] * stride);
    }
#endif
}

}  // namespace fastcoref
