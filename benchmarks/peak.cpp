// Prints this processor's peak of 8-bit multiply-adds a second with each of its vector paths.
#include <cstdio>
#include <ctime>

#include "neural/neural.h"

using namespace fastcoref;

// The product's own instructions, with no loads at all.
FASTCOREF_AVX2 double avx2_products(long n_steps) {
    constexpr int CHAINS = 6, GROUPS = 4;
    __m256i sums[CHAINS], inputs = _mm256_set1_epi8(1), weights = inputs;
    for (__m256i& sum : sums) sum = inputs;
    for (long step = 0; step < n_steps; step++) {
        FASTCOREF_UNROLL
        for (__m256i& sum : sums) {
            __m256i narrow = _mm256_setzero_si256();
            FASTCOREF_UNROLL
            for (int group = 0; group < GROUPS; group++) {
                FASTCOREF_PIN(inputs);  // or the compiler would do each product only once
                narrow = _mm256_add_epi16(narrow, _mm256_maddubs_epi16(inputs, weights));
            }
            sum = _mm256_add_epi32(sum, _mm256_madd_epi16(narrow, weights));
        }
    }
    for (__m256i& sum : sums) asm volatile("" : "+x"(sum));
    return 1.0 * GROUPS * sizeof(__m256i) * CHAINS * n_steps;
}

FASTCOREF_VNNI double vnni_products(long n_steps) {
    constexpr int CHAINS = 16;
    __m512i sums[CHAINS], inputs = _mm512_set1_epi8(1);
    for (__m512i& sum : sums) sum = inputs;
    for (long step = 0; step < n_steps; step++) {
        FASTCOREF_UNROLL
        for (__m512i& sum : sums) asm volatile("vpdpbusd %1, %1, %0" : "+v"(sum) : "v"(inputs));
    }
    return 1.0 * sizeof(__m512i) * CHAINS * n_steps;
}

int main() {
    for (int set = AVX2; set <= best_instruction_set(); set++) {
        const std::clock_t start = std::clock();
        const double n_products = (set == AVX2 ? avx2_products : vnni_products)(20'000'000);
        std::printf("%s %.0f\n", INSTRUCTION_SET_NAMES[set], n_products * CLOCKS_PER_SEC / (std::clock() - start));
    }
}
