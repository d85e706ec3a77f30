from itertools import product

import numpy as np
import pytest

from spacy_koref.parser.decoding import best_trees


def is_tree(heads):
    tops = list(range(len(heads)))
    for _ in heads:
        tops = [heads[top] for top in tops]
    return len(set(tops)) == 1 and heads[tops[0]] == tops[0]


@pytest.mark.parametrize("seed", range(20))
def test_the_best_single_rooted_tree_by_brute_force(seed):
    lengths = np.array([5, 4, 2, 1])
    scores = np.random.default_rng(seed).normal(size=(4, 5, 5))
    scores = np.where(np.arange(5) < lengths[:, None, None], scores, -np.inf)
    for heads, table, length in zip(best_trees(scores, lengths), scores, lengths):
        trees = filter(is_tree, product(range(length), repeat=length))
        best = max(trees, key=lambda tree, table=table: table[range(len(tree)), tree].sum())
        assert tuple(heads[:length]) == best
