"""The Stack-LSTM chunker of Lample et al. (2016), which builds entities by transitions."""

from functools import partial

import numpy as np
import torch
from spacy.tokens import Doc
from spacy.util import registry
from torch import Tensor, nn

from ..glue.model import TaskModel, Tok2Vec, task_model
from ..glue.shim import Precision
from ..nn.recurrent import BiRNN
from ..nn.sequences import as_index, dropout, expanded, offsets_of, take
from ..nn.stack_lstm import StackLSTM, Stacks
from ..nn.summary import summarize
from ..words import all_sentence_lengths
from .tagging import Entity, entities_by_doc, write_entity
from .transitions import OUT, REDUCE, SHIFT, derive, legal_actions


@registry.architectures("spacy_koref.StackLSTM.v1")
def build_stack_lstm(
    tok2vec: Tok2Vec,
    width: int = 100,
    depth: int = 2,
    action_width: int = 16,
    chunk_width: int = 20,
    dropout: float = 0.25,
    precision: Precision = "auto",
) -> TaskModel:
    """`width` and `depth` are those of each stack's LSTM, and `chunk_width` that of an item of
    the output. `dropout` falls on the token vectors.
    """
    factory = partial(
        Chunker,
        width=width,
        depth=depth,
        action_width=action_width,
        chunk_width=chunk_width,
        dropout=dropout,
    )
    return task_model("stack_lstm", tok2vec, factory, precision)


class Chunker(nn.Module):
    """A Doc is its own input, and its target is a tag for each token.

    SHIFT moves a word from the buffer to the stack, and OUT to the output. REDUCE(y) moves the
    whole stack to the output as one chunk. The three and the past actions choose the next one.
    """

    def __init__(
        self,
        *,
        input_width: int,
        labels: int,
        width: int,
        depth: int,
        action_width: int,
        chunk_width: int,
        dropout: float,
    ) -> None:
        super().__init__()
        self.output = StackLSTM(chunk_width, width, depth=depth)
        self.stack = StackLSTM(input_width, width, depth=depth)
        self.buffer = StackLSTM(input_width, width, depth=depth)
        self.history = StackLSTM(action_width, width, depth=depth)
        self.actions = nn.Embedding(REDUCE + labels, action_width)
        self.label_token = nn.Linear(action_width, input_width)
        self.composer = BiRNN(input_width, 2 * width)
        self.chunk_item = nn.Linear(2 * width, chunk_width)
        self.word_item = nn.Linear(input_width, chunk_width)
        self.hidden = nn.Linear(4 * width, width)
        self.choice = nn.Linear(width, REDUCE + labels)
        self.labels = labels
        self.dropout = dropout

    def loss(self, vectors: list[Tensor], docs: list[Doc], targets: list[np.ndarray]) -> Tensor:
        """Gold actions fix what each stack will hold, so each LSTM runs once for all steps."""
        lengths = all_sentence_lengths(docs)
        words = dropout(torch.cat(vectors), self.dropout, self.training)
        gold = derive(np.concatenate(targets), lengths)
        shifts, outs = gold.actions == SHIFT, gold.actions == OUT
        has_words = gold.fronts < np.cumsum(lengths)[gold.sentences]
        has_stack = np.append(False, shifts[:-1])

        outside = self.word_item(take(words, gold.fronts[outs])).tanh()
        items = torch.cat([outside, self._compose(words, gold.chunks)])
        item_steps = np.concatenate([np.flatnonzero(outs), np.flatnonzero(gold.actions >= REDUCE)])
        output_sizes, output_tops = gold.pushes(~shifts)
        history_sizes, history_tops = gold.pushes(np.ones_like(shifts))
        actions = as_index(gold.actions, words)
        stack = self.stack(take(words, gold.fronts[shifts]), gold.chunks[:, 1] - gold.chunks[:, 0])
        summaries = [
            take(self.output(take(items, np.argsort(item_steps)), output_sizes), output_tops),
            take(stack, offsets_of(shifts) * has_stack),
            take(self._read_buffers(words, lengths), (len(words) - gold.fronts) * has_words),
            take(self.history(self.actions(actions), history_sizes), history_tops),
        ]
        scores = self._scores(summaries, has_words, has_stack)
        losses = nn.functional.cross_entropy(scores, actions, reduction="none")
        return losses[as_index(gold.known, losses)].sum()

    def predict(self, vectors: list[Tensor], docs: list[Doc]) -> list[list[Entity]]:
        """Greedy search. At each step, every unfinished sentence takes one action."""
        lengths, words = all_sentence_lengths(docs), torch.cat(vectors)
        buffers, outside = self._read_buffers(words, lengths), self.word_item(words).tanh()
        output, stack, history = (
            Stacks(network, len(lengths)) for network in (self.output, self.stack, self.history)
        )
        fronts, ends, heights = offsets_of(lengths), np.cumsum(lengths), np.zeros_like(lengths)
        tags = np.zeros(len(words), dtype=np.int64)
        while len(live := np.flatnonzero((fronts < ends) | (heights > 0))):
            has_words = fronts[live] < ends[live]
            summaries = [
                take(output.summaries, live),
                take(stack.summaries, live),
                take(buffers, (len(words) - fronts[live]) * has_words),
                take(history.summaries, live),
            ]
            best = self._scores(summaries, has_words, heights[live] > 0).argmax(dim=1)
            history.push(live, self.actions(best))
            actions = best.cpu().numpy()
            outs, shifts = live[actions == OUT], live[actions == SHIFT]
            output.push(outs, take(outside, fronts[outs]))
            stack.push(shifts, take(words, fronts[shifts]))
            heights[shifts] += 1
            fronts[live] += actions < REDUCE
            if len(done := live[actions >= REDUCE]):
                labels = actions[actions >= REDUCE] - REDUCE
                chunks = np.stack([fronts[done] - heights[done], fronts[done], labels], axis=1)
                output.push(done, self._compose(words, chunks))
                stack.pop_all(done)
                heights[done] = 0
                for chunk in chunks.tolist():
                    write_entity(tags, chunk)
        return entities_by_doc(tags, vectors)

    def _read_buffers(self, words: Tensor, lengths: np.ndarray) -> Tensor:
        """A buffer has its first word on top: with word i there, its row is len(words) - i."""
        return self.buffer(words.flip(0), lengths[::-1])

    def _compose(self, words: Tensor, chunks: np.ndarray) -> Tensor:
        """A BiLSTM reads each chunk's words and then its label: (chunks, chunk_width)."""
        if not len(chunks):
            return words.new_zeros(0, self.chunk_item.out_features)
        starts, ends, labels = chunks.T
        sizes = ends - starts
        rows = expanded(starts, sizes)
        label_tokens = self.label_token(self.actions(as_index(REDUCE + labels, words)))
        order = np.insert(np.arange(len(rows)), np.cumsum(sizes), len(rows) + np.arange(len(sizes)))
        tokens = take(torch.cat([take(words, rows), label_tokens]), order)
        return self.chunk_item(summarize(self.composer, tokens, sizes + 1)).tanh()

    def _scores(
        self, summaries: list[Tensor], has_words: np.ndarray, has_stack: np.ndarray
    ) -> Tensor:
        scores = self.choice(self.hidden(torch.cat(summaries, dim=1)).relu()).float()
        legal = as_index(legal_actions(has_words, has_stack, self.labels), scores)
        return scores.masked_fill(~legal, -torch.inf)
