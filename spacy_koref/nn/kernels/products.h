/* Products with a matrix, in 16-bit integers. */

/* A tile's sums, two vectors a row, fill the registers. */
#define TILE_ROWS 6
#define PANEL (2 * WIDTH)
/* For one sentence, the weights come from main memory. */
#define PAIRS_AHEAD 64

typedef int32_t __attribute__((may_alias)) Pair;

typedef struct {
    int16_t *values;
    ptrdiff_t stride;
    float scales[BLOCK_ROWS];
} Rounded;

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
    ptrdiff_t pairs = block->stride / 2;
    const Pair *weights = (const Pair *)matrix->weights + column * pairs;
    const Pair *values = (const Pair *)block->values + first_row * pairs;
    Ints sums[TILE_ROWS][2] = {0};
    for (ptrdiff_t pair = 0; pair < pairs; pair++, weights += PANEL) {
        __builtin_prefetch(weights + PAIRS_AHEAD * PANEL);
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
                        *(Floats *)(row_of(added, row) + at);
        float *target = row_of(outputs, row);
        if (at + WIDTH <= outputs.width)
            *(Floats *)(target + at) = result;
        else
            for (int i = 0; at + i < outputs.width; i++) target[at + i] = result[i];
    }
}

/* outputs = added + block × matrix */
static TARGET void multiply(const Matrix *matrix, const Rounded *block, Table added,
                            Table outputs) {
    for (ptrdiff_t column = 0; column < outputs.width; column += PANEL)
        for (int row = 0; row < outputs.rows; row += TILE_ROWS)
            switch (least(outputs.rows - row, TILE_ROWS)) {
#define TILE(count) \
    case count: multiply_tile(matrix, block, added, outputs, row, count, column); break
                TILE(1); TILE(2); TILE(3); TILE(4); TILE(5); TILE(6);
            }
}

static Table bias_of(const Matrix *matrix) {
    return (Table){matrix->bias, 1, matrix->outputs, 0};
}

static TARGET int linear(const Matrix *matrix, Table inputs, Table outputs) {
    Rounded block;
    if (!allocate(&block, matrix, inputs.rows)) return 0;
    for (int row = 0; row < inputs.rows; row++)
        round_row(&block, row, row_of(inputs, row), inputs.width);
    multiply(matrix, &block, bias_of(matrix), outputs);
    free(block.values);
    return 1;
}
