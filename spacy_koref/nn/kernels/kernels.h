/* Linear layers and LSTMs in 16-bit integers. nn/int16.py packs the weights. */
#pragma once

#include <stddef.h>
#include <stdint.h>

/* Each row of inputs or of weights is scaled to this Euclidean length. No entry then overflows
 * 16 bits, and by Cauchy-Schwarz no sum of products overflows 32. */
#define ROW_LENGTH 32000.0f
/* A matrix has a multiple of this many outputs, in panels of that width. */
#define PANEL 32
/* How many rows are rounded and multiplied at a time. They stay in the processor's cache. */
#define BLOCK_ROWS 96
/* How many sequences an LSTM reads side by side. */
#define LANES 24

typedef struct {
    const int16_t *weights; /* (panels, pairs of inputs, PANEL, 2) */
    const float *scales, *bias;
    ptrdiff_t inputs, outputs;
} Matrix;

typedef struct {
    float *first;
    ptrdiff_t width, stride;
} Table;

typedef struct {
    int64_t start, length;
} Sequence;

/* One direction. Both matrices give the gates: input, forget, cell and output. */
typedef struct {
    Matrix from_input, from_state;
    int is_backward;
} Cell;

/* Each returns 0 if it runs out of memory. */
typedef struct {
    /* At most BLOCK_ROWS rows. */
    int (*linear)(const Matrix *matrix, Table inputs, Table outputs, int rows);
    /* At most LANES sequences, longest first. */
    int (*lstm)(const Cell *cell, Table inputs, Table outputs, const Sequence *lanes, int count);
} Kernels;

extern const Kernels avx2_kernels, avx512_kernels;
