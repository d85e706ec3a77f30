/* spacy_koref.nn._kernels: checks the arrays, and shares the work among threads. */
#include "arrays.h"

static const Kernels *kernels;

static ptrdiff_t in_panels(ptrdiff_t width) {
    return (width + kernels->panel - 1) / kernels->panel * kernels->panel;
}

/* `packed` is the weights, and then the scales above the bias. */
static int read_matrix(Held *held, PyObject *packed[2], ptrdiff_t inputs, ptrdiff_t outputs,
                       Matrix *matrix) {
    Py_buffer *weights = hold(held, packed[0], "h", 3, PyBUF_C_CONTIGUOUS);
    Table columns;
    if (!weights || !read_table(held, packed[1], 0, &columns)) return 0;
    outputs = in_panels(outputs);
    *matrix = (Matrix){weights->buf, columns.first, row_of(columns, 1), inputs, outputs};
    const Py_ssize_t *shape = weights->shape;
    int fits = inputs > 0 && shape[0] * kernels->panel == outputs &&
               shape[1] == (inputs + 1) / 2 && shape[2] == 2 * kernels->panel &&
               columns.rows == 2 && columns.width == outputs;
    return require(fits, "inputs and outputs as wide as the layer's");
}

static int read_both(Held *held, PyObject *arrays[2], Table *inputs, Table *outputs) {
    return read_table(held, arrays[0], 0, inputs) &&
           read_table(held, arrays[1], PyBUF_WRITABLE, outputs) &&
           require(inputs->rows == outputs->rows, "an output for each input");
}

static PyObject *linear(PyObject *module, PyObject *args) {
    PyObject *arrays[2], *packed[2];
    int threads, had_memory = 1;
    if (!PyArg_ParseTuple(args, "OO(OO)i", arrays, arrays + 1, packed, packed + 1, &threads))
        return NULL;
    Held held = {.count = 0};
    Table inputs, outputs;
    Matrix matrix;
    if (!read_both(&held, arrays, &inputs, &outputs) ||
        !read_matrix(&held, packed, inputs.width, outputs.width, &matrix))
        return release(&held, 1);
    Py_BEGIN_ALLOW_THREADS
#pragma omp parallel for num_threads(inputs.rows > BLOCK_ROWS ? threads : 1) \
    reduction(& : had_memory)
    for (ptrdiff_t row = 0; row < inputs.rows; row += BLOCK_ROWS) {
        ptrdiff_t count = least(inputs.rows - row, BLOCK_ROWS);
        Table own = rows_of(outputs, row, count);
        had_memory &= kernels->linear(&matrix, rows_of(inputs, row, count), own);
    }
    Py_END_ALLOW_THREADS
    return release(&held, had_memory);
}

static int longest_first(const void *a, const void *b) {
    int64_t one = ((const Sequence *)a)->length, other = ((const Sequence *)b)->length;
    return (one < other) - (one > other);
}

static int run_cells(const Cell cells[2], Table inputs, Table outputs, Numbers lengths,
                     int threads) {
    Sequence *sequences = malloc((lengths.count + 1) * sizeof(Sequence));
    if (!sequences) return 0;
    ptrdiff_t count = 0, width = outputs.width / 2;
    for (ptrdiff_t i = 0, start = 0; i < lengths.count; start += lengths.at[i++])
        if (lengths.at[i]) sequences[count++] = (Sequence){start, lengths.at[i]};
    qsort(sequences, count, sizeof(Sequence), longest_first);
    int had_memory = 1;
#pragma omp parallel for num_threads(inputs.rows > BLOCK_ROWS ? threads : 1) collapse(2) \
    schedule(dynamic) reduction(& : had_memory)
    for (ptrdiff_t first = 0; first < count; first += LANES)
        for (int side = 0; side < 2; side++) {
            Table half = {outputs.first + side * width, outputs.rows, width, outputs.stride};
            int lanes = least(count - first, LANES);
            had_memory &= kernels->lstm(&cells[side], inputs, half, sequences + first, lanes);
        }
    free(sequences);
    return had_memory;
}

static PyObject *bilstm(PyObject *module, PyObject *args) {
    PyObject *arrays[3], *p[8];
    int threads, had_memory;
    if (!PyArg_ParseTuple(args, "OOO(OOOO)(OOOO)i", arrays, arrays + 1, arrays + 2, p, p + 1,
                          p + 2, p + 3, p + 4, p + 5, p + 6, p + 7, &threads))
        return NULL;
    Held held = {.count = 0};
    Table inputs, outputs;
    Numbers lengths;
    if (!read_both(&held, arrays, &inputs, &outputs) ||
        !read_lengths(&held, arrays[2], inputs.rows, &lengths) ||
        !require(outputs.width % 2 == 0, "an even width"))
        return release(&held, 1);
    ptrdiff_t width = outputs.width / 2, gates = 4 * in_panels(width);
    Cell cells[2] = {{.is_backward = 0}, {.is_backward = 1}};
    for (int side = 0; side < 2; side++)
        if (!read_matrix(&held, p + 4 * side, inputs.width, gates, &cells[side].from_input) ||
            !read_matrix(&held, p + 4 * side + 2, width, gates, &cells[side].from_state))
            return release(&held, 1);
    Py_BEGIN_ALLOW_THREADS
    had_memory = run_cells(cells, inputs, outputs, lengths, threads);
    Py_END_ALLOW_THREADS
    return release(&held, had_memory);
}

static int are_rows(Numbers rows, Table table) {
    for (ptrdiff_t i = 0; i < rows.count; i++)
        if (rows.at[i] < 0 || rows.at[i] >= table.rows) return 0;
    return 1;
}

static PyObject *sum_rows(PyObject *module, PyObject *args) {
    PyObject *arrays[4];
    long skipped;
    if (!PyArg_ParseTuple(args, "OOOOl", arrays, arrays + 1, arrays + 2, arrays + 3, &skipped))
        return NULL;
    Held held = {.count = 0};
    Table table, outputs;
    Numbers rows, lengths;
    if (read_table(&held, arrays[0], 0, &table) &&
        read_table(&held, arrays[1], PyBUF_WRITABLE, &outputs) &&
        read_numbers(&held, arrays[2], 0, &rows) &&
        read_lengths(&held, arrays[3], rows.count, &lengths) &&
        require(outputs.rows == lengths.count && outputs.width == table.width, "room for sums") &&
        require(are_rows(rows, table), "rows that the table has"))
        kernels->sum_rows(table, outputs, rows.at, lengths.at, skipped);
    return release(&held, 1);
}

static PyObject *viterbi(PyObject *module, PyObject *args) {
    PyObject *arrays[4];
    if (!PyArg_ParseTuple(args, "OOOO", arrays, arrays + 1, arrays + 2, arrays + 3)) return NULL;
    Held held = {.count = 0};
    Table scores, moves;
    Numbers tags, lengths;
    if (read_table(&held, arrays[0], PyBUF_WRITABLE, &scores) &&
        read_numbers(&held, arrays[1], PyBUF_WRITABLE, &tags) &&
        read_lengths(&held, arrays[2], scores.rows, &lengths) &&
        read_table(&held, arrays[3], 0, &moves) &&
        require(tags.count == scores.rows, "an output for each input") &&
        require(moves.rows == scores.width + 1 && moves.width == moves.rows, "each tag's moves"))
        for (ptrdiff_t i = 0, start = 0; i < lengths.count; start += lengths.at[i++])
            kernels->viterbi(rows_of(scores, start, lengths.at[i]), moves, tags.at + start);
    return release(&held, 1);
}

static PyMethodDef methods[] = {
    {"linear", linear, METH_VARARGS, "linear(inputs, outputs, packed, threads)"},
    {"bilstm", bilstm, METH_VARARGS, "bilstm(inputs, outputs, lengths, ahead, behind, threads)"},
    {"sum_rows", sum_rows, METH_VARARGS, "sum_rows(table, outputs, rows, lengths, skipped)"},
    {"viterbi", viterbi, METH_VARARGS, "viterbi(scores, tags, lengths, moves)"},
    {NULL},
};
static PyModuleDef definition = {PyModuleDef_HEAD_INIT, .m_name = "_kernels", .m_methods = methods};

PyMODINIT_FUNC PyInit__kernels(void) {
    if (__builtin_cpu_supports("avx512bw") && __builtin_cpu_supports("avx512vnni"))
        kernels = &avx512_kernels;
    else if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma"))
        kernels = &avx2_kernels;
    else
        return PyErr_Format(PyExc_ImportError, "The compiled kernels need AVX2.");
    PyObject *module = PyModule_Create(&definition);
    if (module && (PyModule_AddIntConstant(module, "PANEL", kernels->panel) ||
                   PyModule_AddIntMacro(module, ROW_LENGTH)))
        Py_CLEAR(module);
    return module;
}
