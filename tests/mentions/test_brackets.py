from itertools import combinations

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from spacy_koref.mentions.brackets import count_brackets, read_brackets


def cross(first, second):
    first, second = sorted([first, second])
    return first[0] < second[0] < first[1] < second[1]


def test_every_small_nesting_is_read_back():
    spans = list(combinations(range(6), 2))
    for nesting in combinations(spans, 3):
        if not any(cross(*pair) for pair in combinations(nesting, 2)):
            counts = count_brackets(nesting, 5)
            assert read_brackets(counts, np.zeros(5), np.array([5])) == sorted(nesting)


def test_opening_brackets_decide_when_unbalanced():
    counts = np.array([[0, 1], [1, 0], [0, 0], [0, 0], [0, 1]])
    odds = np.array([0, -3, -1, -2, 5.0])
    assert read_brackets(counts, odds, np.array([4, 5])) == [(1, 3)]


@given(
    st.lists(
        st.tuples(st.integers(0, 2), st.integers(0, 2), st.floats(-5, 5)), min_size=8, max_size=8
    )
)
def test_any_counts_give_nested_spans_within_sentences(rows):
    table = np.array(rows)
    spans = read_brackets(table[:, :2].astype(int), table[:, 2], np.array([5, 8]))
    assert all(start < end and (end <= 5 or start >= 5) for start, end in spans)
    assert not any(cross(*pair) for pair in combinations(spans, 2))
