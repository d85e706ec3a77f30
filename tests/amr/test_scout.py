import numpy as np
import torch

from spacy_koref.amr.anchored import inputs
from spacy_koref.amr.anchored.scout import RunScout


def test_runs_are_counted_from_their_own_sentence_and_end_in_it():
    scout = RunScout(13).requires_grad_(False)
    scout.sizes.weight.copy_(20 * torch.eye(13))
    states = torch.eye(13)[[2, 0, 2, 0, 1]]
    assert scout.plausible_runs(states, np.array([3, 2])) == [[(0, 2)], [(1, 2)]]


def test_a_scout_leaves_most_runs_unread_and_the_graphs_as_they_are(pipeline, monkeypatch):
    nlp, examples = pipeline("AnchoredAMR", 150, members=1, scout=True)
    read, find = [], inputs.find_candidates

    def counting(*arguments):
        found = find(*arguments)
        read[-1] += len(found.extents)
        return found

    def graphs():
        read.append(0)
        return [s._.amr for doc in nlp.pipe(eg.text for eg in examples) for s in doc.sents]

    monkeypatch.setattr(inputs, "find_candidates", counting)
    scouted = graphs()
    monkeypatch.setattr(RunScout, "plausible_runs", lambda _, __, lengths: [None] * len(lengths))
    assert graphs() == scouted and read[0] < read[1] * 0.7


def test_a_sentence_that_the_scout_gives_up_is_read_whole(pipeline, monkeypatch):
    nlp, examples = pipeline("AnchoredAMR", 150, members=1, scout=True)
    expected = nlp(examples[0].text)[:]._.amr
    monkeypatch.setattr(RunScout, "plausible_runs", lambda self, states, lengths: [[]])
    assert nlp(examples[0].text)[:]._.amr == expected
