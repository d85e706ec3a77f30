"""The pointer network of Kim, Kim, Park and Kim: each mention points at its entity's next one."""

from collections.abc import Iterator
from functools import partial

import numpy as np
import torch
from spacy.util import registry
from torch import Tensor, nn

from ...glue.model import TaskModel, Tok2Vec, task_model
from ...glue.shim import Precision
from ...nn.linear import Linear
from ...nn.recurrent import BiRNN
from ...nn.sequences import as_index, dropout, take
from ...words import run_lengths
from .pointer_decoding import Pointers, kept_pointers, likeliest_links, links_by_chain
from .shared import UNMARKED, Candidates, Gold, MentionFilter, Resolution

_WINDOW_TOKENS = 128
_BLOCK = 256
_DISTANCES = 24
_NO_MATCH = -5.0  # a pair's first logit: most pairs are two entities


@registry.architectures("spacy_koref.MentionPointer.v1")
def build_mention_pointer(
    tok2vec: Tok2Vec,
    width: int = 192,
    dropout: float = 0.25,
    speakers: bool = False,
    precision: Precision = "auto",
    by_chain: bool = False,
    first_match: bool = False,
) -> TaskModel:
    """Without `first_match` and `by_chain`, attention is a softmax and each mention takes its
    likeliest pointer, as in the paper.
    """
    factory = partial(
        MentionPointer,
        width=width,
        dropout=dropout,
        speakers=speakers,
        by_chain=by_chain,
        first_match=first_match,
    )
    model = task_model("mention_pointer", tok2vec, factory, precision)
    model.attrs["speakers"] = speakers
    return model


class MentionPointer(nn.Module):
    """A mention is the mean of its tokens. It attends to itself and to every later mention of
    the document, a block of rows at a time, so that no chain is cut and memory stays bounded.

    With `speakers`, a second query addresses what others say: my "I" is your "you".
    """

    def __init__(
        self,
        *,
        input_width: int,
        scopes: int,
        width: int,
        dropout: float,
        speakers: bool,
        by_chain: bool = False,
        first_match: bool = False,
    ) -> None:
        super().__init__()
        self.project = Linear(input_width, width)
        self.context = BiRNN(width, width)
        self.query = Linear(width, width)
        self.key = Linear(width, width)
        # Starting as the same map, they find like mentions alike from the first step.
        self.key.weight.data.copy_(nn.init.eye_(self.query.weight))
        self.distances = Linear(width, _DISTANCES)
        self.filter = MentionFilter(token_width=input_width, width=width, scopes=scopes)
        self.query_across = Linear(width, width) if speakers else None
        self.dropout, self.by_chain, self.first_match = dropout, by_chain, first_match
        if first_match:
            nn.init.constant_(self.distances.bias, _NO_MATCH)

    def mention_vectors(self, vectors: list[Tensor], inputs: list[Candidates]) -> list[Tensor]:
        sizes = [len(doc) for doc in vectors]
        windows = [run_lengths(np.arange(size) == 0, at_most=_WINDOW_TOKENS) for size in sizes]
        tokens = self.project(dropout(torch.cat(vectors), self.dropout, self.training))
        states = (self.context(tokens, np.concatenate(windows)) + tokens).float()
        means = []
        for doc, extents in zip(states.split(sizes), (each.extents for each in inputs)):
            sums = take(nn.functional.pad(doc.cumsum(dim=0), (0, 0, 1, 0)), extents)
            means.append((sums[:, 1] - sums[:, 0]) / as_index(np.diff(extents), doc))
        return [dropout(mean, self.dropout / 2, self.training) for mean in means]

    def score_blocks(
        self, mentions: Tensor, speakers: np.ndarray | None
    ) -> Iterator[tuple[int, Tensor]]:
        """The first row of each block, and its rows' scores for the mentions from there on."""
        queries, keys = self.query(mentions), self.key(mentions)
        by_distance = self.distances(mentions).float()
        for first in range(0, len(mentions), _BLOCK):
            rows = slice(first, first + _BLOCK)
            scores = (queries[rows] @ keys[first:].T).float() / keys.shape[1] ** 0.5
            if self.query_across is not None and speakers is not None:
                across = (self.query_across(mentions[rows]) @ keys[first:].T).float()
                differ = as_index(speakers[rows, None] != speakers[first:], scores)
                scores = scores + differ * across / keys.shape[1] ** 0.5
            ahead = np.arange(scores.shape[1]) - np.arange(len(scores))[:, None]
            buckets = (2 * np.log2(ahead.clip(0) + 1)).astype(np.int64).clip(max=_DISTANCES - 1)
            scores = scores + by_distance[rows].gather(1, as_index(buckets, scores))
            if self.first_match:
                scores = stop_at_first_match(scores)
            yield first, scores.masked_fill(as_index(ahead < 0, scores), -torch.inf)

    def loss(self, vectors: list[Tensor], inputs: list[Candidates], targets: list[Gold]) -> Tensor:
        total = vectors[0].new_zeros(())
        for tokens, mentions, candidates, gold in zip(
            vectors, self.mention_vectors(vectors, inputs), inputs, targets
        ):
            total = total + self.filter.loss(tokens, mentions, gold)
            following = _next_mentions(gold.entities)
            known = (gold.entities != UNMARKED) | gold.is_complete
            for first, scores in self.score_blocks(mentions, candidates.speakers):
                wanted = np.where(known, following - first, -100)[first : first + _BLOCK]
                total = total + nn.functional.cross_entropy(
                    scores, as_index(wanted, scores), reduction="sum"
                )
        return total

    def predict(self, vectors: list[Tensor], inputs: list[Candidates]) -> list[Resolution]:
        resolutions = []
        for tokens, mentions, candidates in zip(
            vectors, self.mention_vectors(vectors, inputs), inputs
        ):
            pointers: list[Pointers] = []
            for first, scores in self.score_blocks(mentions, candidates.speakers):
                pointers += kept_pointers(scores.softmax(dim=1), first)
            options = links_by_chain(pointers) if self.by_chain else likeliest_links(pointers)
            (is_mention,) = self.filter([tokens], mentions, [len(mentions)])
            resolutions.append(Resolution(candidates, options, is_mention))
        return resolutions


def stop_at_first_match(logits: Tensor) -> Tensor:
    """Stick-breaking attention: row i tries the columns after i in turn, and keeps i if none fits.

    A softmax has to tell the next "you" from every later one. Here they may all match.
    The result is log probabilities from the diagonal on.
    """
    passed = nn.functional.logsigmoid(-logits).triu(1).cumsum(dim=1)
    return (logits + passed).diagonal_scatter(passed[:, -1])


def _next_mentions(entities: np.ndarray) -> np.ndarray:
    """For each mention the next of its entity, or itself if it is the last."""
    following = np.arange(len(entities))
    order = np.argsort(entities, kind="stable")
    continues = (entities[order[1:]] == entities[order[:-1]]) & (entities[order[1:]] != UNMARKED)
    following[order[:-1][continues]] = order[1:][continues]
    return following
