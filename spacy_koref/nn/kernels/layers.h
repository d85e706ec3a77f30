/* The kernels, for vectors of WIDTH numbers. Each instruction set's file includes this one. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "kernels.h"

#define INLINE static inline __attribute__((always_inline)) TARGET
#define VECTOR(type) type __attribute__((vector_size(WIDTH * sizeof(type)), aligned(2), may_alias))
typedef VECTOR(float) Floats;
typedef VECTOR(int32_t) Ints;
typedef VECTOR(int16_t) Shorts;
typedef int32_t __attribute__((may_alias)) Pair;

/* A tile's sums, two vectors a row, fill the registers. */
#define TILE_ROWS 6
#define TILE_COLUMNS (2 * WIDTH)
/* Adding this to a float leaves the nearest integer in its low bits. */
#define ROUNDER 0x1.8p23f

typedef struct {
    int16_t *values;
    ptrdiff_t stride;
    float scales[BLOCK_ROWS];
} Rounded;

static ptrdiff_t least(ptrdiff_t a, ptrdiff_t b) { return a < b ? a : b; }

static int allocate(Rounded *block, const Matrix *matrix, int rows) {
    block->stride = matrix->inputs + matrix->inputs % 2;
    block->values = malloc(rows * block->stride * sizeof(int16_t));
    return block->values != NULL;
}

/* Each row has a scale of its own, so that no result depends on the batch. */
static TARGET void round_row(Rounded *block, int row, const float *inputs, ptrdiff_t width) {
    int16_t *values = block->values + row * block->stride;
    ptrdiff_t whole = width - width % WIDTH;
    Floats squares = {0};
    float total = 1e-30f;
    for (ptrdiff_t i = 0; i < whole; i += WIDTH)
        squares += *(Floats *)(inputs + i) * *(Floats *)(inputs + i);
    for (int i = 0; i < WIDTH; i++) total += squares[i];
    for (ptrdiff_t i = whole; i < width; i++) total += inputs[i] * inputs[i];
    block->scales[row] = sqrtf(total) / ROW_LENGTH;
    float factor = 1 / block->scales[row];
    for (ptrdiff_t i = 0; i < whole; i += WIDTH) {
        Ints bits = (Ints)(*(Floats *)(inputs + i) * factor + ROUNDER);
        *(Shorts *)(values + i) = __builtin_convertvector(bits, Shorts);
    }
    for (ptrdiff_t i = whole; i < block->stride; i++)
        values[i] = i < width ? (int16_t)lrintf(inputs[i] * factor) : 0;
}

INLINE void multiply_tile(const Matrix *matrix, const Rounded *block, Table added, Table outputs,
                          int first_row, const int rows, ptrdiff_t column) {
    ptrdiff_t pairs = block->stride / 2, inset = column % PANEL;
    const Pair *weights = (const Pair *)matrix->weights + (column - inset) * pairs + inset;
    const Pair *values = (const Pair *)block->values + first_row * pairs;
    Ints sums[TILE_ROWS][2] = {0};
    for (ptrdiff_t pair = 0; pair < pairs; pair++, weights += PANEL) {
        Ints left = *(Ints *)weights, right = *(Ints *)(weights + WIDTH);
#pragma GCC unroll 6
        for (int row = 0; row < rows; row++) {
            Ints value = values[row * pairs + pair] + (Ints){0};
            sums[row][0] = ADD_PAIR_PRODUCTS(sums[row][0], value, left);
            sums[row][1] = ADD_PAIR_PRODUCTS(sums[row][1], value, right);
        }
    }
#pragma GCC unroll 12
    for (int part = 0; part < 2 * rows; part++) {
        ptrdiff_t row = first_row + part / 2, at = column + part % 2 * WIDTH;
        Floats scales = *(Floats *)(matrix->scales + at) * block->scales[row];
        Floats result = __builtin_convertvector(sums[part / 2][part % 2], Floats) * scales +
                        *(Floats *)(added.first + row * added.stride + at);
        float *target = outputs.first + row * outputs.stride;
        if (at + WIDTH <= outputs.width)
            *(Floats *)(target + at) = result;
        else
            for (int i = 0; at + i < outputs.width; i++) target[at + i] = result[i];
    }
}

/* outputs = added + block × matrix */
static TARGET void multiply(const Matrix *matrix, const Rounded *block, int rows, Table added,
                            Table outputs) {
    for (ptrdiff_t column = 0; column < outputs.width; column += TILE_COLUMNS)
        for (int row = 0; row < rows; row += TILE_ROWS)
            switch (least(rows - row, TILE_ROWS)) {
#define TILE(count) \
    case count: multiply_tile(matrix, block, added, outputs, row, count, column); break
                TILE(1); TILE(2); TILE(3); TILE(4); TILE(5); TILE(6);
            }
}

static Table bias_of(const Matrix *matrix) {
    return (Table){(float *)matrix->bias, matrix->outputs, 0};
}

static TARGET int linear(const Matrix *matrix, Table inputs, Table outputs, int rows) {
    Rounded block;
    if (!allocate(&block, matrix, rows)) return 0;
    for (int row = 0; row < rows; row++)
        round_row(&block, row, inputs.first + row * inputs.stride, inputs.width);
    multiply(matrix, &block, rows, bias_of(matrix), outputs);
    free(block.values);
    return 1;
}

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
    int64_t row = lane.start + (cell->is_backward ? lane.length - 1 - step : step);
    return table.first + row * table.stride;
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
        Table own = {gates, all_gates, all_gates};
        multiply(&cell->from_input, &block, rows, bias_of(&cell->from_input), own);
        for (; step < stop; step++) {
            running = running_at(step, lanes, count);
            if (step) multiply(&cell->from_state, &states, running, own, own);
            for (int lane = 0; lane < running; lane++, own.first += all_gates) {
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

const Kernels KERNELS = {linear, lstm};
