from itertools import product

import numpy as np
import pytest

from spacy_koref.mentions.balancing import balanced_counts

MOVES = [move for move in product(range(3), repeat=2) if move != (2, 2)]


def brute_force(scores):
    def balances(counts):
        depths = np.cumsum([opening - closing for opening, closing in counts])
        return depths.min() >= 0 and depths[-1] == 0

    def total(counts):
        return sum(
            score[0, opening] + score[1, closing]
            for score, (opening, closing) in zip(scores, counts)
        )

    return max(filter(balances, product(MOVES, repeat=len(scores))), key=total)


@pytest.mark.parametrize("seed", range(8))
def test_the_counts_are_the_best_that_balance(seed):
    lengths = np.array([3, 1, 4, 2, 3])
    scores = np.random.default_rng(seed).normal(size=(lengths.sum(), 2, 3))
    sentences = np.split(scores, np.cumsum(lengths)[:-1])
    expected = np.concatenate([brute_force(sentence) for sentence in sentences])
    assert balanced_counts(scores, lengths).tolist() == expected.tolist()
