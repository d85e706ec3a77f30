/* One direction of an LSTM. */

INLINE Floats limited(Floats x, float limit) {
    Ints sign = (Ints)x & INT32_MIN, is_over = (Floats)((Ints)x ^ sign) > limit;
    return (Floats)((is_over & (sign | (Ints)(limit + (Floats){0}))) | (~is_over & (Ints)x));
}

/* exp(-x) is a power of two times the Taylor series of a small remainder. */
INLINE Floats sigmoid(Floats x) {
    Floats exponent = limited(-x, 30), shifted = exponent * (float)M_LOG2E + ROUNDER;
    Floats r = exponent - (shifted - ROUNDER) * (float)M_LN2;
    Floats series = 1 + r * (1 + r * (1.f / 2 + r * (1.f / 6 + r * (1.f / 24 + r * (1.f / 120)))));
    return 1 / (1 + series * (Floats)((((Ints)shifted & 255) + 127) % 256 << 23));
}

INLINE Floats hyperbolic_tangent(Floats x) { return 2 * sigmoid(2 * x) - 1; }

/* Moves `memory` one step on, and leaves the new state in the first of the four `gates`. */
static TARGET void step_cell(float *gates, float *memory, ptrdiff_t width) {
#define GATE(number) (*(Floats *)(gates + number * width + i))
    for (ptrdiff_t i = 0; i < width; i += WIDTH) {
        Floats *kept = (Floats *)(memory + i);
        *kept = sigmoid(GATE(1)) * *kept + sigmoid(GATE(0)) * hyperbolic_tangent(GATE(2));
    }
    for (ptrdiff_t i = 0; i < width; i += WIDTH)
        GATE(0) = sigmoid(GATE(3)) * hyperbolic_tangent(*(Floats *)(memory + i));
}

static int running_at(int64_t step, const Sequence *lanes, int count) {
    while (count && lanes[count - 1].length <= step) count--;
    return count;
}

static float *row_at(int64_t step, const Cell *cell, Sequence lane, Table table) {
    return row_of(table, lane.start + (cell->is_backward ? lane.length - 1 - step : step));
}

/* The inputs' share of the gates is one product for a block of steps. */
static TARGET int lstm(const Cell *cell, Table inputs, Table outputs, const Sequence *lanes,
                       int count) {
    ptrdiff_t all_gates = cell->from_input.outputs, width = all_gates / 4;
    int most_rows = least(BLOCK_ROWS, count * lanes[0].length);
    Rounded block, states;
    float *gates = malloc(most_rows * all_gates * sizeof(float));
    float *memory = calloc(count * width, sizeof(float));
    int is_allocated = allocate(&block, &cell->from_input, most_rows) && gates && memory;
    is_allocated &= allocate(&states, &cell->from_state, count);
    for (int64_t step = 0, stop = 0; is_allocated && step < lanes[0].length;) {
        int rows = 0, running;
        for (; (running = running_at(stop, lanes, count)) && rows + running <= most_rows; stop++)
            for (int lane = 0; lane < running; lane++)
                round_row(&block, rows++, row_at(stop, cell, lanes[lane], inputs), inputs.width);
        Table own = {gates, rows, all_gates, all_gates};
        multiply(&cell->from_input, &block, bias_of(&cell->from_input), own);
        for (; step < stop; step++) {
            own.rows = running_at(step, lanes, count);
            if (step) multiply(&cell->from_state, &states, own, own);
            for (int lane = 0; lane < own.rows; lane++, own.first += all_gates) {
                step_cell(own.first, memory + lane * width, width);
                round_row(&states, lane, own.first, outputs.width);
                float *output = row_at(step, cell, lanes[lane], outputs);
                memcpy(output, own.first, outputs.width * sizeof(float));
            }
        }
    }
    free(gates), free(memory), free(block.values), free(states.values);
    return is_allocated;
}
