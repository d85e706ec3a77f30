/* What the kernels take and do. nn/compiled.py packs the weights. */
#pragma once

#include <stddef.h>
#include <stdint.h>

/* Each row of inputs or of weights is scaled to this Euclidean length. No entry then overflows
 * 16 bits, and by Cauchy-Schwarz no sum of products overflows 32. */
#define ROW_LENGTH 32000
/* How many rows are rounded and multiplied at a time. They stay in the processor's cache. */
#define BLOCK_ROWS 96
/* How many sequences an LSTM reads side by side. */
#define LANES 24

typedef struct {
    float *first;
    ptrdiff_t rows, width, stride;
} Table;

typedef struct {
    int64_t *at;
    ptrdiff_t count;
} Numbers;

typedef struct {
    int64_t start, length;
} Sequence;

typedef struct {
    const int16_t *weights; /* (panels, pairs of inputs, outputs in a panel, 2) */
    float *scales, *bias;
    ptrdiff_t inputs, outputs;
} Matrix;

/* One direction of an LSTM. Both matrices give the gates: input, forget, cell and output. */
typedef struct {
    Matrix from_input, from_state;
    int is_backward;
} Cell;

/* Those that return a number give 0 if they run out of memory. */
typedef struct {
    /* A matrix has a multiple of this many outputs. */
    int panel;
    /* At most BLOCK_ROWS rows. */
    int (*linear)(const Matrix *matrix, Table inputs, Table outputs);
    /* At most LANES sequences, longest first. */
    int (*lstm)(const Cell *cell, Table inputs, Table outputs, const Sequence *lanes, int count);
    /* Each output is the sum of the table's next so many `rows`, but for the one skipped. */
    void (*sum_rows)(Table table, Table outputs, const int64_t *rows, const int64_t *lengths,
                     int64_t skipped);
    /* One sequence, whose scores are overwritten. The last tag of `moves` is the boundary. */
    void (*viterbi)(Table scores, Table moves, int64_t *tags);
} Kernels;

extern const Kernels avx2_kernels, avx512_kernels;

static inline ptrdiff_t least(ptrdiff_t a, ptrdiff_t b) { return a < b ? a : b; }

static inline float *row_of(Table table, ptrdiff_t row) { return table.first + row * table.stride; }

static inline Table rows_of(Table table, ptrdiff_t first, ptrdiff_t count) {
    return (Table){row_of(table, first), count, table.width, table.stride};
}
