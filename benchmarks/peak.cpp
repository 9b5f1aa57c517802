// Prints this processor's peak of 8-bit multiply-adds a second with AVX2.
#include <chrono>
#include <cstdio>

#include "neural/neural.h"

using namespace fastcoref;

// The product's own instructions, with no loads at all.
FASTCOREF_AVX2 double avx2_products(long n_steps) {
    constexpr int CHAINS = 6;
    __m256i sums[CHAINS], inputs = _mm256_set1_epi8(1), weights = inputs;
    for (__m256i& sum : sums) sum = inputs;
    for (long step = 0; step < n_steps; step++) {
        FASTCOREF_UNROLL
        for (__m256i& sum : sums) {
            asm volatile("" : "+x"(inputs));  // or the compiler would do each product only once
            const __m256i first = _mm256_maddubs_epi16(inputs, weights);
            asm volatile("" : "+x"(inputs));
            const __m256i both = _mm256_add_epi16(first, _mm256_maddubs_epi16(inputs, weights));
            sum = _mm256_add_epi32(sum, _mm256_madd_epi16(both, weights));
        }
    }
    for (__m256i& sum : sums) asm volatile("" : "+x"(sum));
    return 2.0 * sizeof(__m256i) * CHAINS * n_steps;
}

int main() {
    const auto start = std::chrono::steady_clock::now();
    const double n_products = avx2_products(100'000'000);
    std::printf("%.0f\n", n_products / std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count());
}
