// Runs each kernel on seeded inputs, for every instruction set of this processor, and prints a digest for each.
// It exits with 1 if a product differs from a plain loop's. See .ci/test-arm.
#include <cstdio>
#include <random>

#include "neural/lane_table.h"
#include "neural/transformer_loops.h"

using namespace fastcoref;

struct Digest {
    uint64_t value = 14695981039346656037u;
    template <class T>
    void add(const std::vector<T>& values) {
        for (T own : values) value = (value ^ uint64_t(int64_t(own))) * 1099511628211u;
    }
};

static std::mt19937 chance;  // the standard fixes its numbers, but not those of its distributions

template <class T>
std::vector<T> drawn(int n, int least, int most) {
    std::vector<T> values(n);
    for (T& own : values) own = T(least + int(chance() % unsigned(most - least + 1)));
    return values;
}

bool multiplies_rightly(const Kernels& kernels, int n_rows, int depth, int n_columns, int limit, Digest& digest) {
    const auto inputs = drawn<uint8_t>(n_rows * depth, 0, 255);
    const auto weights = drawn<int8_t>(n_columns * depth, -limit, limit);
    const auto start = drawn<int32_t>(n_columns, -1000000, 1000000);
    std::vector<int16_t> packed(n_columns * depth);
    std::vector<int32_t> sums(n_rows * n_columns), expected;
    for (int column = 0; column < n_columns; column++)
        kernels.pack_column(&weights[column * depth], depth, column, packed.data());
    std::vector<int8_t> rows;
    std::vector<int16_t> packed_by_rows(packed.size());
    for (int k = 0; k < depth; k++)
        for (int column = 0; column < n_columns; column++) rows.push_back(weights[column * depth + k]);
    kernels.pack_rows(rows.data(), n_columns, depth, n_columns, packed_by_rows.data());
    const int gentle = GENTLE_LIMIT / (2 * limit);
    kernels.multiply({inputs.data(), depth, n_rows, packed.data(), depth, n_columns, start.data(), sums.data(), gentle});
    for (int row = 0; row < n_rows; row++) {
        for (int column = 0; column < n_columns; column++) {
            expected.push_back(start[column]);
            for (int k = 0; k < depth; k++) expected.back() += inputs[row * depth + k] * weights[column * depth + k];
        }
    }
    digest.add(sums);
    return sums == expected && packed_by_rows == packed;
}

void run_lanes(const Kernels& kernels, const Lanes& lanes, Digest& digest) {
    constexpr int N = 4 * CELL_GROUP, FEW = 4;
    auto sums = drawn<int32_t>(N, -60000, 60000), multipliers = drawn<int32_t>(N, 0, 300);
    auto values = drawn<int16_t>(N, -2000, 2000), cells = drawn<int16_t>(N, -LARGEST_CELL, LARGEST_CELL);
    const auto others = drawn<int16_t>(N, -2000, 2000);
    const auto row = drawn<int8_t>(N, -128, 127);
    auto one = drawn<uint8_t>(N, 1, 255), other = drawn<uint8_t>(N, 1, 255), bytes = one;
    auto scores = drawn<int32_t>(N, -2000, 2000);
    const auto note = [&] { digest.add(values), digest.add(cells), digest.add(bytes), digest.add(scores); };
    const auto first = values;
    const int16_t* rows[] = {first.data(), others.data(), cells.data()};
    const int8_t* table_rows[] = {row.data(), row.data()};
    for (int width : {PANEL, 3 * PANEL, N}) {
        scores[0] = lanes.hidden_score(rows, 3, others.data(), width);
        lanes.word_values(rows, 2, table_rows, 2, 7, width, values.data()), note();
    }
    for (int width : {EDGE_GROUP, 2 * EDGE_GROUP}) {
        lanes.side_scores(&values[0], &others[0], width, &others[0], &values[0], width, FEW, &scores[0]);
        note();
    }
    lanes.key_scores(values.data(), others.data(), PANEL, FEW, scores.data()), note();
    lanes.blend(values.data(), one.data(), other.data(), N, bytes.data()), note();
    lanes.multiply_bytes(one.data(), other.data(), N, bytes.data()), note();
    lanes.add_share(values.data(), one.data(), N, 50), lanes.mean_bytes(values.data(), N, 256, bytes.data()), note();
    lanes.step_cells(sums.data(), multipliers.data(), CELL_GROUP, cells.data(), bytes.data()), note();
    lanes.to_values(sums.data(), multipliers.data(), N, values.data()), note();
    auto spent = values;
    lanes.tanh_bytes(spent.data(), N, bytes.data()), note();
    kernels.add_row(sums.data(), row.data(), N, 3);
    scores = drawn<int32_t>(N, -2000, 2000);
    kernels.lstm_step(sums.data(), multipliers.data(), CELL_GROUP, scores.data(), bytes.data()), note();
    scores[0] = kernels.best_index(scores.data(), 0, 1 << INDEX_BITS);
    kernels.activate(scores.data(), N, ACTIVATION_ONE, ACTIVATION_ZERO, bytes.data()), note();
}

// The larger the spread, the more of the values saturate.
void run_transformer_loops(const TransformerLoops& loops, int spread, Digest& digest) {
    constexpr int ROWS = 5, WIDTH = 3 * STRIP, N = ROWS * WIDTH;
    const auto sums = drawn<int32_t>(N, -20 * spread, 20 * spread), multipliers = drawn<int32_t>(STRIP, 1, 900);
    const auto norm = drawn<int16_t>(4 * WIDTH, -spread, spread);
    auto values = drawn<int16_t>(N, -spread, spread);
    std::vector<uint8_t> bytes(N);
    std::vector<int32_t> bests(ROWS), totals(ROWS);
    const auto note = [&] { digest.add(values), digest.add(bytes), digest.add(bests), digest.add(totals); };
    loops.round_strip(sums.data(), multipliers.data(), ROWS, WEIGHT_LIMIT, 0, bytes.data(), WIDTH), note();
    loops.gelu_strip(sums.data(), multipliers.data(), norm.data(), ROWS, bytes.data(), WIDTH), note();
    loops.add_strip(sums.data(), multipliers.data(), ROWS, values.data(), WIDTH), note();
    loops.normalise(values.data(), norm.data(), ROWS, WIDTH, bytes.data()), note();
    loops.best_scores(sums.data(), ROWS, WIDTH, bests.data());
    loops.share_out(sums.data(), bests.data(), 10 * multipliers[0], ROWS, WIDTH, bytes.data(), totals.data()), note();
    const auto mixed = drawn<int32_t>(N, -WEIGHT_LIMIT * UINT8_MAX, WEIGHT_LIMIT * UINT8_MAX);
    loops.divide_sums(mixed.data(), totals.data(), ROWS, 2 * PANEL, bytes.data(), WIDTH), note();
}

int main() {
    for (int set = PORTABLE; set <= best_instruction_set(); set++) {
        Digest digest;
        chance.seed(0);
        for (int n_rows : {1, 2, 3, 4, 7, 16})
            for (int depth : {16, 64, 448, 1536})
                for (int n_columns : {16, 32, 48, 64, 272})
                    for (int limit : {GENTLE_LIMIT / 8, GENTLE_LIMIT / 4, WEIGHT_LIMIT})
                        if (!multiplies_rightly(kernels_for(set), n_rows, depth, n_columns, limit, digest)) return 1;
        for (int round = 0; round < 50; round++) run_lanes(kernels_for(set), lanes_for(set), digest);
        for (int spread = 1; spread <= INT16_MAX; spread = 2 * spread + 1)
            run_transformer_loops(transformer_loops_for(set), spread, digest);
        std::printf("%s %016llx\n", INSTRUCTION_SET_NAMES[set], static_cast<unsigned long long>(digest.value));
    }
}
