"""The batched chunker against the paper's algorithm, run on one sentence with Python lists."""

import numpy as np
import pytest
import torch
from spacy.tokens import Doc
from spacy.vocab import Vocab

from spacy_koref.ner.chunker import Chunker
from spacy_koref.ner.tagging import UNKNOWN, write_entity
from spacy_koref.ner.transitions import OUT, REDUCE, SHIFT, derive

LABELS, WIDTH = 3, 6


class Machine:
    def __init__(self, model, words):
        self.model, self.buffer = model, list(words)[::-1]
        self.output, self.stack, self.history = [], [], []
        self.entities, self.position = [], 0

    def log_probabilities(self):
        summaries = []
        for name in ("output", "stack", "buffer", "history"):
            network, items = getattr(self.model, name), getattr(self, name)
            summaries.append(network.lstm(torch.stack(items))[0][-1] if items else network.empty[0])
        scores = self.model.choice(self.model.hidden(torch.cat(summaries)).relu())
        legal = [bool(self.buffer) and not self.stack, bool(self.buffer)]
        legal += [bool(self.stack)] * LABELS
        return scores.masked_fill(~torch.tensor(legal), -torch.inf).log_softmax(0)

    def apply(self, action):
        model, embedded = self.model, self.model.actions.weight[action]
        self.history.append(embedded)
        self.position += action < REDUCE
        if action == SHIFT:
            self.stack.append(self.buffer.pop())
        elif action == OUT:
            self.output.append(model.word_item(self.buffer.pop()).tanh())
        else:
            tokens = torch.stack([*self.stack, model.label_token(embedded)])
            ahead = model.composer.forwards[0](tokens)[0][-1]
            behind = model.composer.backwards[0](tokens.flip(0))[0][-1]
            self.output.append(model.chunk_item(torch.cat([ahead, behind])).tanh())
            self.entities.append((self.position - len(self.stack), self.position, action - REDUCE))
            self.stack = []


def make_model(seed):
    torch.manual_seed(seed)
    model = Chunker(
        input_width=WIDTH, labels=LABELS, width=8, depth=2, action_width=4, chunk_width=5, dropout=0
    )
    for name, parameter in model.named_parameters():  # large, so that every stack has a say
        torch.nn.init.normal_(parameter, std=0.1 if "bias" in name else 1)
    return model


def random_sentence(random, outside):
    """Tags, and the actions that build them. None stands for a token whose tag is unknown."""
    tags, actions = [], []
    for _ in range(random.integers(1, 6)):
        if random.random() < outside:
            unknown = random.random() < 0.3
            tags.append(UNKNOWN if unknown else 0)
            actions.append(None if unknown else OUT)
        else:
            size, label = int(random.integers(1, 4)), int(random.integers(LABELS))
            write_entity(chunk := np.zeros(size, dtype=int), (0, size, label))
            tags += chunk.tolist()
            actions += [SHIFT] * size + [REDUCE + label]
    return tags, actions


def as_docs(sentence_lengths):
    starts = [[i == 0 for n in lengths for i in range(n)] for lengths in sentence_lengths]
    return [Doc(Vocab(), words=["a"] * len(each), sent_starts=each) for each in starts]


def test_the_papers_example():
    tags = np.zeros(4, dtype=int)  # Mark Watney visited Mars
    write_entity(tags, (0, 2, 1))
    write_entity(tags, (3, 4, 0))
    actions = derive(tags, np.array([4])).actions
    assert actions.tolist() == [SHIFT, SHIFT, REDUCE + 1, OUT, SHIFT, REDUCE]


@pytest.mark.parametrize("outside", [0, 0.5, 1], ids=["all entities", "mixed", "no entity"])
def test_loss_and_gradients_equal_the_reference(outside):
    model, random = make_model(0), np.random.default_rng(0)
    docs = [[random_sentence(random, outside) for _ in range(count)] for count in (3, 1, 2)]
    inputs = [np.array([len(tags) for tags, _ in doc]) for doc in docs]
    targets = [np.concatenate([tags for tags, _ in doc]) for doc in docs]
    vectors = [torch.randn(len(tags), WIDTH, requires_grad=True) for tags in targets]
    expected = torch.zeros(())
    for doc, lengths, words in zip(docs, inputs, vectors):
        for (_, actions), sentence in zip(doc, words.split(lengths.tolist())):
            machine = Machine(model, sentence)
            for action in actions:
                if action is not None:
                    expected = expected - machine.log_probabilities()[action]
                machine.apply(OUT if action is None else action)
    loss = model.loss(vectors, as_docs(inputs), targets)
    torch.testing.assert_close(loss, expected)
    weights = [*vectors, *model.parameters()]
    gradients = [torch.autograd.grad(x, weights, materialize_grads=True) for x in (loss, expected)]
    torch.testing.assert_close(*gradients, atol=1e-3, rtol=1e-3)


@torch.no_grad()
def test_decoding_equals_the_reference():
    inputs, found = [np.array([7, 1, 12]), np.array([2]), np.array([5, 9])], []
    for seed in range(5):
        model = make_model(seed)
        vectors = [torch.randn(lengths.sum(), WIDTH) for lengths in inputs]
        predictions = model.predict(vectors, as_docs(inputs))
        for lengths, words, entities in zip(inputs, vectors, predictions):
            expected, start = [], 0
            for sentence in words.split(lengths.tolist()):
                machine = Machine(model, sentence)
                while machine.buffer or machine.stack:
                    machine.apply(int(machine.log_probabilities().argmax()))
                expected += [(start + a, start + b, label) for a, b, label in machine.entities]
                start += len(sentence)
            assert entities == expected
            found += entities
    sizes = [end - start for start, end, _ in found]
    assert {1, 2, 3} <= set(sizes) and sum(sizes) < 5 * 36, "the cases must use every action"
