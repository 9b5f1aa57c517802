// The busiest loops of lanes.h again, in vectors. Compilers narrow at thrice the cost. The values are equal.
// lanes_x86.h includes this once for each size of vector. A width that does not fill them goes to the `narrower` loop.

FASTCOREF_WIDE Vector within(Vector x, int limit) { return lesser(greater(x, all(-limit)), all(limit)); }

// They still may be too large.
FASTCOREF_WIDE Vector values_at(const int32_t* sums, const int32_t* multipliers) {
    const Vector values = packed(rescaled_at(sums, multipliers), rescaled_at(sums + LANES / 2, multipliers + LANES / 2));
    return greater(values, all(-LARGEST_VALUE));
}

FASTCOREF_WIDE Vector tanh_of(Vector x) {
    const Vector t = minus(all(FRACTION_ONE), raised(lesser(size_of(x), all(TANH_FLAT_FROM))));
    const Vector t2 = scaled(t, t), t6 = scaled(scaled(t2, t2), t2);
    const Vector rest = plus(scaled(t2, all(TANH_A)), scaled(t6, minus(all(TANH_B), scaled(t6, all(TANH_C)))));
    return signed_as(minus(minus(all(FRACTION_ONE), t6), rest), x);
}

FASTCOREF_WIDE Vector gate_of(Vector tanh) { return plus(halved(tanh), all((FRACTION_ONE + 1) / 2)); }

FASTCOREF_WIDE void store_activations(uint8_t* out, Vector fractions) {
    store_bytes(out, plus(scaled(fractions, all(ACTIVATION_ONE)), all(ACTIVATION_ZERO)));
}

FASTCOREF_WIDE Vector sum_at(const int16_t* const* rows, int n_rows, Index i) {
    Vector sum = load(rows[0] + i);
    for (Index row = 1; row < n_rows; row++) sum = plus(sum, load(rows[row] + i));
    return sum;
}

FASTCOREF_WIDE void to_values(const int32_t* sums, const int32_t* multipliers, int n, int16_t* values) {
    if (n % LANES) return narrower::to_values(sums, multipliers, n, values);
    for (Index i = 0; i < n; i += LANES)
        store(values + i, lesser(values_at(sums + i, multipliers + i), all(LARGEST_VALUE)));
}

FASTCOREF_WIDE void tanh_bytes(int16_t* values, int n, uint8_t* out) {
    if (n % LANES) return narrower::tanh_bytes(values, n, out);
    for (Index i = 0; i < n; i += LANES) store_activations(out + i, tanh_of(load(values + i)));
}

FASTCOREF_WIDE void word_values(const int16_t* const* rows, int n_rows, const int8_t* const* table_rows,
                                int n_table_rows, int16_t scale, int n, int16_t* values) {
    if (n % LANES) return narrower::word_values(rows, n_rows, table_rows, n_table_rows, scale, n, values);
    for (Index i = 0; i < n; i += LANES) {
        Vector listed = all(0);
        for (Index row = 0; row < n_table_rows; row++) listed = plus(listed, load_signed(table_rows[row] + i));
        store(values + i, plus(sum_at(rows, n_rows, i), times(listed, all(scale))));
    }
}

FASTCOREF_WIDE void step_cells(const int32_t* sums, const int32_t* multipliers, int stride, int16_t* cells,
                               uint8_t* state) {
    constexpr Index N = CELL_GROUP / LANES;
    Vector units[4 * N];
    for (Index part = 0; part < 4; part++, sums += stride, multipliers += stride)
        for (Index i = 0; i < N; i++) units[part * N + i] = tanh_of(values_at(sums + i * LANES, multipliers + i * LANES));
    const Vector *admit = units, *keep = units + N, *candidate = units + 2 * N, *show = units + 3 * N;
    for (Index i = 0; i < N; i++) {
        const Vector added = scaled(scaled(candidate[i], gate_of(admit[i])), all(VALUE_ONE));
        const Vector cell = within(plus(scaled(load(cells + i * LANES), gate_of(keep[i])), added), LARGEST_CELL);
        store(cells + i * LANES, cell);
        store_activations(state + i * LANES, scaled(tanh_of(cell), gate_of(show[i])));
    }
}

FASTCOREF_WIDE int32_t hidden_score(const int16_t* const* rows, int n_rows, const int16_t* out, int n) {
    if (n % LANES) return narrower::hidden_score(rows, n_rows, out, n);
    Vector totals = all(0);
    for (Index i = 0; i < n; i += LANES)
        totals = with_products(totals, greater(sum_at(rows, n_rows, i), all(0)), load(out + i));
    return total_of(totals) >> (VALUE_BITS + OUT_BITS - SUM_BITS);
}

FASTCOREF_WIDE void multiply_bytes(const uint8_t* one, const uint8_t* other, int n, uint8_t* out) {
    if (n % LANES) return narrower::multiply_bytes(one, other, n, out);
    const Vector zero = all(ACTIVATION_ZERO);
    for (Index i = 0; i < n; i += LANES) {
        const Vector product = times(minus(load_bytes(one + i), zero), minus(load_bytes(other + i), zero));
        store_bytes(out + i, plus(scaled(product, all(OVER_ONE)), zero));
    }
}

FASTCOREF_WIDE void blend(const int16_t* values, const uint8_t* one, const uint8_t* other, int n, uint8_t* out) {
    if (n % LANES) return narrower::blend(values, one, other, n, out);
    for (Index i = 0; i < n; i += LANES) {
        const Vector from = load_bytes(one + i), gate = gate_of(tanh_of(load(values + i)));
        store_bytes(out + i, plus(from, scaled(minus(load_bytes(other + i), from), gate)));
    }
}
