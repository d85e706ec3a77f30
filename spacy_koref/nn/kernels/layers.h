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

/* Adding this to a float leaves the nearest integer in its low bits. */
#define ROUNDER 0x1.8p23f

#include "products.h"
#include "lstm.h"

static TARGET void sum_rows(Table table, Table outputs, const int64_t *rows,
                            const int64_t *lengths, int64_t skipped) {
    for (ptrdiff_t bag = 0; bag < outputs.rows; bag++) {
        float *sum = memset(row_of(outputs, bag), 0, table.width * sizeof(float));
        for (int64_t n = 0; n < lengths[bag]; n++, rows++) {
            if (*rows == skipped) continue;
            const float *row = row_of(table, *rows);
#pragma omp simd
            for (ptrdiff_t i = 0; i < table.width; i++) sum[i] += row[i];
        }
    }
}

/* The tag from which `next` is best reached. */
static int64_t best_before(const float *scores, Table moves, int64_t next, float *score) {
    int64_t best = 0;
    *score = -INFINITY;
    for (int64_t tag = 0; tag < moves.rows - 1; tag++) {
        float own = scores[tag] + row_of(moves, tag)[next];
        best = own > *score ? tag : best;
        *score = own > *score ? own : *score;
    }
    return best;
}

static TARGET void viterbi(Table scores, Table moves, int64_t *tags) {
    int64_t boundary = scores.width, next = boundary;
    float reached;
    for (ptrdiff_t step = 0; step < scores.rows; step++)
        for (int64_t tag = 0; tag < boundary; tag++) {
            reached = row_of(moves, boundary)[tag];
            if (step) best_before(row_of(scores, step - 1), moves, tag, &reached);
            row_of(scores, step)[tag] += reached;
        }
    for (ptrdiff_t step = scores.rows - 1; step >= 0; step--)
        next = tags[step] = best_before(row_of(scores, step), moves, next, &reached);
}

const Kernels KERNELS = {PANEL, linear, lstm, sum_rows, viterbi};
