/* Python's arrays as the kernels take them. A function that fails has set an error. */
#pragma once

#define PY_SSIZE_T_CLEAN
#include <Python.h>

#include "kernels.h"

#define MOST_ARRAYS 12

/* The arrays that one call holds. */
typedef struct {
    Py_buffer views[MOST_ARRAYS];
    int count;
} Held;

static int require(int holds, const char *what) {
    if (!holds) PyErr_Format(PyExc_ValueError, "The compiled kernels need %s.", what);
    return holds;
}

/* `type` is a code of the struct module. */
static Py_buffer *hold(Held *held, PyObject *array, const char *type, int rank, int flags) {
    Py_buffer *view = &held->views[held->count];
    if (PyObject_GetBuffer(array, view, PyBUF_FORMAT | flags)) return NULL;
    held->count++;
    int fits = view->ndim == rank && !strcmp(view->format, type);
    return require(fits, "an array of another type or rank") ? view : NULL;
}

static PyObject *release(Held *held, int had_memory) {
    while (held->count) PyBuffer_Release(&held->views[--held->count]);
    if (PyErr_Occurred()) return NULL;
    return had_memory ? Py_NewRef(Py_None) : PyErr_NoMemory();
}

/* The rows may lie apart, as those of a slice of columns do. */
static int read_table(Held *held, PyObject *array, int flags, Table *table) {
    Py_buffer *view = hold(held, array, "f", 2, PyBUF_STRIDES | flags);
    if (!view) return 0;
    ptrdiff_t size = sizeof(float);
    *table = (Table){view->buf, view->shape[0], view->shape[1], view->strides[0] / size};
    return require(view->strides[1] == size || !view->len || table->width == 1, "unbroken rows");
}

static int read_numbers(Held *held, PyObject *array, int flags, Numbers *numbers) {
    Py_buffer *view = hold(held, array, "l", 1, PyBUF_C_CONTIGUOUS | flags);
    if (view) *numbers = (Numbers){view->buf, view->shape[0]};
    return view != NULL;
}

/* Of sequences that are laid end to end in so many rows. */
static int read_lengths(Held *held, PyObject *array, ptrdiff_t rows, Numbers *lengths) {
    if (!read_numbers(held, array, 0, lengths)) return 0;
    ptrdiff_t read = 0;
    while (read < lengths->count && lengths->at[read] >= 0 && lengths->at[read] <= rows)
        rows -= lengths->at[read++];
    return require(read == lengths->count && !rows, "lengths that add up to the rows");
}
