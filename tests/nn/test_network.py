import copy
import pickle

import pytest
from torch import nn

from spacy_koref.nn.network import Network


def through_pickle(network):
    return pickle.loads(pickle.dumps(network))


@pytest.mark.parametrize("replacement", [nn.Linear(3, 3), None])
@pytest.mark.parametrize("duplicate", [copy.deepcopy, through_pickle])
def test_an_attribute_stays_the_layer_that_is_trained_and_saved(duplicate, replacement):
    network = Network()
    network.layer = nn.Linear(2, 2)
    other = duplicate(network)
    assert [other.layer] == list(other.children()) and other.layer is not network.layer
    other.layer = replacement
    assert other.layer is replacement is next(other.children(), None)
