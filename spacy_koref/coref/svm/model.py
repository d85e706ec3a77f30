"""A linear SVM over pair features. scikit-learn fits it; numpy alone applies it."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from .features import FEATURES, PAIR_TYPES, pair_types

_OFFSETS = np.cumsum([0, *FEATURES.values()])
_VALUES = int(_OFFSETS[-1])


@dataclass(frozen=True)
class PairSvm:
    """`weights` has a row for each type of pair, and a column for each value of each feature.

    The margin is scaled so that it is the log-odds that a pair corefers.
    """

    weights: np.ndarray
    bias: float

    def probabilities(self, features: np.ndarray) -> np.ndarray:
        cells = pair_types(features)[:, None] * _VALUES + _OFFSETS[:-1] + features
        margins = self.weights.ravel()[cells].sum(axis=1) + self.bias
        return (1 + np.tanh(margins / 2)) / 2

    def to_dict(self) -> dict[str, Any]:
        return {"features": FEATURES, "weights": self.weights.tolist(), "bias": self.bias}

    @staticmethod
    def from_dict(saved: dict[str, Any]) -> "PairSvm":
        weights = np.array(saved["weights"], dtype=np.float32)
        same_features = list(saved["features"].items()) == list(FEATURES.items())
        if not same_features or weights.shape != (PAIR_TYPES, _VALUES):
            raise ValueError("This SVM has other features than this spacy_koref: train it again.")
        return PairSvm(weights, float(saved["bias"]))


def fit_svm(
    features: np.ndarray, corefers: np.ndarray, *, cost: float, max_pairs: int, seed: int
) -> PairSvm:
    """Fit on at most `max_pairs` of the pairs. Both answers must occur among them."""
    # Imported here because only fitting needs them.
    from scipy.sparse import csr_matrix
    from sklearn.linear_model import LogisticRegression
    from sklearn.svm import LinearSVC

    rows, stands_for = _sample(corefers, max_pairs, np.random.default_rng(seed))
    features, corefers = features[rows], corefers[rows]
    # Each value has a shared weight and one for the type of pair, so rare types lean on the rest.
    shared = (_OFFSETS[:-1] + features).astype(np.int32)
    own = shared + ((pair_types(features) + 1) * _VALUES).astype(np.int32)[:, None]
    columns = np.hstack([shared, own])
    row_starts = np.arange(len(rows) + 1, dtype=np.int32) * columns.shape[1]
    shape = len(rows), (PAIR_TYPES + 1) * _VALUES
    inputs = csr_matrix((np.ones(columns.size), columns.ravel(), row_starts), shape=shape)
    svm = LinearSVC(C=cost, dual=True, tol=0.1, random_state=seed).fit(inputs, corefers)

    # Platt scaling, with the weights that undo the sampling.
    margins = svm.decision_function(inputs)[:, None]
    scaling = LogisticRegression().fit(margins, corefers, sample_weight=stands_for)
    slope, table = scaling.coef_.item(), svm.coef_.reshape(PAIR_TYPES + 1, _VALUES)
    weights = (slope * (table[0] + table[1:])).astype(np.float32)
    return PairSvm(weights, slope * svm.intercept_.item() + scaling.intercept_.item())


def _sample(
    corefers: np.ndarray, most: int, random: np.random.Generator
) -> tuple[np.ndarray, np.ndarray]:
    """Rows to train on, and how many each stands for. Links are rare, so they are cut last."""
    linked, unlinked = np.flatnonzero(corefers), np.flatnonzero(~corefers)
    links = min(len(linked), max(most // 3, most - len(unlinked), 1))
    others = min(len(unlinked), most - links)
    rows = [random.choice(linked, links, False), random.choice(unlinked, others, False)]
    stands_for = np.repeat([len(linked) / links, len(unlinked) / others], [links, others])
    return np.concatenate(rows), stands_for
