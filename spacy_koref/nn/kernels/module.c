/* spacy_koref.nn._int16: checks the arrays, and shares the work among threads. */
#define PY_SSIZE_T_CLEAN
#include <Python.h>
#include <stdlib.h>
#include <string.h>

#include "kernels.h"

#define MOST_BUFFERS 12

/* The buffers that one call holds. */
typedef struct {
    Py_buffer views[MOST_BUFFERS];
    int count;
} Held;

static const Kernels *kernels;

static int require(int holds, const char *what) {
    if (!holds) PyErr_Format(PyExc_ValueError, "The int16 kernels need %s.", what);
    return holds;
}

static Py_buffer *hold(Held *held, PyObject *array, const char *format, int ndim, int flags) {
    Py_buffer *view = &held->views[held->count];
    if (PyObject_GetBuffer(array, view, PyBUF_C_CONTIGUOUS | PyBUF_FORMAT | flags)) return NULL;
    held->count++;
    int fits = view->ndim == ndim && !strcmp(view->format, format);
    return require(fits, "an array of another type or rank") ? view : NULL;
}

static PyObject *finish(Held *held, int had_memory) {
    while (held->count) PyBuffer_Release(&held->views[--held->count]);
    if (PyErr_Occurred()) return NULL;
    return had_memory ? Py_NewRef(Py_None) : PyErr_NoMemory();
}

/* Returns the number of rows, or -1. */
static ptrdiff_t read_tables(Held *held, PyObject *arrays[2], Table *inputs, Table *outputs) {
    Py_buffer *in = hold(held, arrays[0], "f", 2, 0);
    Py_buffer *out = in ? hold(held, arrays[1], "f", 2, PyBUF_WRITABLE) : NULL;
    if (!out || !require(in->shape[0] == out->shape[0], "an output for each input")) return -1;
    *inputs = (Table){in->buf, in->shape[1], in->shape[1]};
    *outputs = (Table){out->buf, out->shape[1], out->shape[1]};
    return in->shape[0];
}

/* `packed` is the weights, and then the scales above the bias. */
static int read_matrix(Held *held, PyObject *packed[2], ptrdiff_t inputs, ptrdiff_t outputs,
                       Matrix *matrix) {
    Py_buffer *weights = hold(held, packed[0], "h", 3, 0);
    Py_buffer *columns = weights ? hold(held, packed[1], "f", 2, 0) : NULL;
    if (!columns) return 0;
    ptrdiff_t panels = (outputs + PANEL - 1) / PANEL;
    const float *scales = columns->buf;
    *matrix = (Matrix){weights->buf, scales, scales + columns->shape[1], inputs, panels * PANEL};
    return require(inputs > 0 && weights->shape[0] == panels &&
                       weights->shape[1] == (inputs + 1) / 2 && weights->shape[2] == 2 * PANEL &&
                       columns->shape[0] == 2 && columns->shape[1] == panels * PANEL,
                   "inputs and outputs as wide as the layer's");
}

static Table from_row(Table table, ptrdiff_t row) {
    return (Table){table.first + row * table.stride, table.width, table.stride};
}

static PyObject *linear(PyObject *module, PyObject *args) {
    PyObject *arrays[2], *packed[2];
    int threads, had_memory = 1;
    if (!PyArg_ParseTuple(args, "OO(OO)i", arrays, arrays + 1, packed, packed + 1, &threads))
        return NULL;
    Held held = {.count = 0};
    Table inputs, outputs;
    Matrix matrix;
    ptrdiff_t rows = read_tables(&held, arrays, &inputs, &outputs);
    if (rows >= 0 && read_matrix(&held, packed, inputs.width, outputs.width, &matrix)) {
        Py_BEGIN_ALLOW_THREADS
#pragma omp parallel for num_threads(threads) if (rows > BLOCK_ROWS) reduction(& : had_memory)
        for (ptrdiff_t row = 0; row < rows; row += BLOCK_ROWS) {
            int count = rows - row < BLOCK_ROWS ? rows - row : BLOCK_ROWS;
            had_memory &=
                kernels->linear(&matrix, from_row(inputs, row), from_row(outputs, row), count);
        }
        Py_END_ALLOW_THREADS
    }
    return finish(&held, had_memory);
}

static int longest_first(const void *a, const void *b) {
    int64_t one = ((const Sequence *)a)->length, other = ((const Sequence *)b)->length;
    return (one < other) - (one > other);
}

/* The caller frees them. */
static Sequence *read_sequences(const Py_buffer *view, ptrdiff_t rows) {
    const int64_t *lengths = view->buf;
    ptrdiff_t count = view->shape[0], read = 0, start = 0;
    Sequence *sequences = PyMem_Malloc(count * sizeof(Sequence));
    if (!sequences) return (Sequence *)PyErr_NoMemory();
    for (; read < count && lengths[read] >= 0 && lengths[read] <= rows - start; read++) {
        sequences[read] = (Sequence){start, lengths[read]};
        start += lengths[read];
    }
    if (!require(read == count && start == rows, "lengths that add up to the rows")) {
        PyMem_Free(sequences);
        return NULL;
    }
    qsort(sequences, count, sizeof(Sequence), longest_first);
    return sequences;
}

static PyObject *bilstm(PyObject *module, PyObject *args) {
    PyObject *arrays[2], *lengths, *p[8];
    int threads, had_memory = 1;
    if (!PyArg_ParseTuple(args, "OOO(OOOO)(OOOO)i", arrays, arrays + 1, &lengths, p, p + 1, p + 2,
                          p + 3, p + 4, p + 5, p + 6, p + 7, &threads))
        return NULL;
    Held held = {.count = 0};
    Table inputs, outputs;
    ptrdiff_t rows = read_tables(&held, arrays, &inputs, &outputs);
    if (rows < 0 || !require(outputs.width % 2 == 0, "an even width")) return finish(&held, 1);
    ptrdiff_t width = outputs.width / 2, gates = 4 * ((width + PANEL - 1) / PANEL * PANEL);
    Cell cells[2] = {{.is_backward = 0}, {.is_backward = 1}};
    for (int side = 0; side < 2; side++)
        if (!read_matrix(&held, p + 4 * side, inputs.width, gates, &cells[side].from_input) ||
            !read_matrix(&held, p + 4 * side + 2, width, gates, &cells[side].from_state))
            return finish(&held, 1);
    Py_buffer *view = hold(&held, lengths, "l", 1, 0);
    Sequence *sequences = view ? read_sequences(view, rows) : NULL;
    if (!sequences) return finish(&held, 1);
    ptrdiff_t count = view->shape[0];
    while (count && !sequences[count - 1].length) count--;
    Py_BEGIN_ALLOW_THREADS
#pragma omp parallel for collapse(2) schedule(dynamic) num_threads(threads) if (rows > BLOCK_ROWS) \
    reduction(& : had_memory)
    for (ptrdiff_t first = 0; first < count; first += LANES)
        for (int side = 0; side < 2; side++) {
            Table half = {outputs.first + side * width, width, outputs.stride};
            int lanes = count - first < LANES ? count - first : LANES;
            had_memory &= kernels->lstm(&cells[side], inputs, half, sequences + first, lanes);
        }
    Py_END_ALLOW_THREADS
    PyMem_Free(sequences);
    return finish(&held, had_memory);
}

static PyMethodDef methods[] = {
    {"linear", linear, METH_VARARGS, "linear(inputs, outputs, packed, threads)"},
    {"bilstm", bilstm, METH_VARARGS, "bilstm(inputs, outputs, lengths, ahead, behind, threads)"},
    {NULL},
};
static PyModuleDef definition = {PyModuleDef_HEAD_INIT, .m_name = "_int16", .m_methods = methods};

PyMODINIT_FUNC PyInit__int16(void) {
    if (__builtin_cpu_supports("avx512bw") && __builtin_cpu_supports("avx512vnni"))
        kernels = &avx512_kernels;
    else if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma"))
        kernels = &avx2_kernels;
    else
        return PyErr_Format(PyExc_ImportError, "The int16 kernels need AVX2.");
    PyObject *module = PyModule_Create(&definition);
    if (module && (PyModule_AddIntMacro(module, PANEL) ||
                   PyModule_AddIntConstant(module, "ROW_LENGTH", ROW_LENGTH)))
        Py_CLEAR(module);
    return module;
}
