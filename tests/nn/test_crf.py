from itertools import pairwise, product

import numpy as np
import pytest
import torch

from spacy_koref.ner.tagging import allowed_transitions, read_entities, write_entity
from spacy_koref.nn import compiled
from spacy_koref.nn.crf import CRF

ALLOWED = allowed_transitions(1)
LENGTHS = np.array([4, 3, 1])
MASK = torch.arange(4) < torch.from_numpy(LENGTHS)[:, None]


def path_scores(crf, emissions):
    """The score of every legal path, by brute force."""
    scores = {}
    for path in product(range(5), repeat=len(emissions)):
        moves = list(pairwise([-1, *path, -1]))
        if all(ALLOWED[move] for move in moves):
            emitted = sum(row[tag] for row, tag in zip(emissions, path))
            scores[path] = emitted + sum(crf.transitions[move] for move in moves)
    return scores


@pytest.fixture(params=range(3))
def problem(request):
    torch.manual_seed(request.param)
    crf = CRF(ALLOWED)
    torch.nn.init.normal_(crf.transitions)
    return crf, (3 * torch.randn(3, 4, 5)).requires_grad_()


@pytest.mark.parametrize("is_compiled", sorted({False, compiled.is_available()}))
def test_decoding_finds_the_best_legal_path(problem, is_compiled):
    crf, emissions = problem
    with torch.no_grad(), compiled.chosen(is_compiled):
        found = crf.decode(emissions[MASK], LENGTHS)
    for tags, rows, length in zip(np.split(found, LENGTHS.cumsum()), emissions, LENGTHS):
        scores = path_scores(crf, rows[:length])
        assert tuple(tags) == max(scores, key=scores.get)


def test_the_loss_and_its_gradient_sum_over_unknown_tags(problem):
    crf, emissions = problem
    possible = torch.ones(3, 4, 5, dtype=torch.bool)
    possible[:, 0, 1:] = False
    expected = 0
    for rows, length in zip(emissions, LENGTHS):
        scores = path_scores(crf, rows[:length])
        gold = [score for path, score in scores.items() if path[0] == 0]
        expected += torch.stack([*scores.values()]).logsumexp(0) - torch.stack(gold).logsumexp(0)
    loss = crf.loss(emissions, possible, MASK)
    torch.testing.assert_close(loss, expected)
    inputs = (emissions, crf.transitions)
    torch.testing.assert_close(
        torch.autograd.grad(loss, inputs), torch.autograd.grad(expected, inputs)
    )


def test_entities_survive_as_legal_tags():
    entities, tags = [(0, 1, 1), (1, 4, 0), (5, 7, 1)], np.zeros(7, dtype=int)
    for entity in entities:
        write_entity(tags, entity)
    assert read_entities(tags) == entities
    assert all(allowed_transitions(2)[move] for move in pairwise([-1, *tags, -1]))
