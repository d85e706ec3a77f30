"""Antecedent ranking over pruned pairs, from a language's cues and the encoder's vectors."""

from collections.abc import Sequence
from functools import partial

import numpy as np
import torch
from spacy.util import registry
from torch import Tensor, nn

from ...glue.model import TaskModel, Tok2Vec, task_model
from ...glue.shim import Precision
from ...nn.linear import Linear
from ...nn.sequences import as_index, dropout, offsets_of, take
from ..features.cues import CUE_GROUPS, MENTION_CUES, PAIR_CUES, ROWS_PER_CUE, CueGroup
from ..features.protocol import CandidateAnalysis
from .shared import UNMARKED, Candidates, Gold, MentionFilter, Resolution

_PAIRS_AT_ONCE = 8192
_NEGLIGIBLE = 0.02


@registry.architectures("spacy_koref.AntecedentRanker.v1")
def build_antecedent_ranker(
    tok2vec: Tok2Vec,
    cues: Sequence[CueGroup] = CUE_GROUPS,
    width: int = 128,
    pair_width: int = 64,
    dropout: float = 0.3,
    precision: Precision = "auto",
) -> TaskModel:
    factory = partial(AntecedentRanker, width=width, pair_width=pair_width, dropout=dropout)
    model = task_model("antecedent_ranker", tok2vec, factory, precision)
    model.attrs["cues"] = list(cues)
    return model


class AntecedentRanker(nn.Module):
    """Each candidate spreads its probability over its pairs and "no antecedent", which scores 0."""

    def __init__(
        self, *, input_width: int, scopes: int, width: int, pair_width: int, dropout: float
    ) -> None:
        super().__init__()
        self.words = Linear(3 * input_width, width)
        self.mention_cues = nn.EmbeddingBag(MENTION_CUES * ROWS_PER_CUE, width, mode="sum")
        self.pair_cues = nn.EmbeddingBag(PAIR_CUES * ROWS_PER_CUE, pair_width, mode="sum")
        for table in (self.mention_cues, self.pair_cues):
            nn.init.normal_(table.weight, std=0.05)
        self.as_mention = Linear(width, 2 * pair_width)
        self.as_antecedent = Linear(width, 2 * pair_width)
        self.hidden = Linear(2 * pair_width, pair_width)
        self.output = Linear(pair_width, 1)
        self.filter = MentionFilter(token_width=input_width, width=width, scopes=scopes)
        self.dropout = dropout

    def mention_vectors(self, vectors: list[Tensor], analyses: list[CandidateAnalysis]) -> Tensor:
        """From three of the tokens' vectors, and the candidate's cues. Docs lie end to end."""
        picked = torch.cat([take(doc, each.anchors()) for doc, each in zip(vectors, analyses)])
        words = self.words(dropout(picked.flatten(1), self.dropout, self.training))
        if self.training:  # the corpora are small: the cues must be able to stand alone
            words = words * (torch.rand(len(words), 1, device=words.device) >= self.dropout)
        cue_rows = np.concatenate(
            [analysis.mention_cues[:, :MENTION_CUES] for analysis in analyses]
        )
        cues = self.mention_cues(as_index(cue_rows, picked))
        return dropout((words + cues).relu(), self.dropout, self.training)

    def link_odds(self, mentions: Tensor, analyses: list[CandidateAnalysis]) -> Tensor:
        """Each pair's odds against having no antecedent."""
        starts = offsets_of(np.array([len(analysis.mention_cues) for analysis in analyses]))
        shifted = list(zip((analysis.pairs for analysis in analyses), starts))
        asking = np.concatenate([pairs.mention + start for pairs, start in shifted])
        offered = np.concatenate([pairs.antecedent + start for pairs, start in shifted])
        cue_rows = np.concatenate([analysis.pair_cues[:, :PAIR_CUES] for analysis in analyses])
        askers, offers = self.as_mention(mentions), self.as_antecedent(mentions)
        scores = [mentions.new_zeros(0)]
        for first in range(0, len(asking), _PAIRS_AT_ONCE):
            rows = slice(first, first + _PAIRS_AT_ONCE)
            own, own_factor = take(askers, asking[rows]).chunk(2, dim=1)
            other, other_factor = take(offers, offered[rows]).chunk(2, dim=1)
            cues = self.pair_cues(as_index(cue_rows[rows], own)).to(own.dtype)
            joined = torch.cat([(own + other + cues).relu(), own_factor * other_factor], dim=1)
            hidden = self.hidden(dropout(joined, self.dropout / 2, self.training)).relu()
            scores.append(self.output(hidden).squeeze(1).float())
        return torch.cat(scores).clamp(-30, 30).exp()

    def loss(self, vectors: list[Tensor], inputs: list[Candidates], targets: list[Gold]) -> Tensor:
        """The likelihood of any right antecedent. An unmarked candidate's link is unknown."""
        total = vectors[0].new_zeros(())
        for tokens, candidates, gold in zip(vectors, inputs, targets):
            analysis = candidates.analysis
            assert analysis is not None
            entities, pairs = gold.entities, analysis.pairs
            mentions = self.mention_vectors([tokens], [analysis])
            odds = self.link_odds(mentions, [analysis])
            marked = entities != UNMARKED
            if gold.scope is None:  # an undecided pronoun may well belong to the same chain
                undecided = ~marked & analysis.is_anaphoric
                odds = odds * as_index(~undecided[pairs.antecedent], odds)
            all_odds = 1 + _sum_by(odds, pairs.mention, len(entities))
            is_right = (entities[pairs.mention] == entities[pairs.antecedent]) & marked[
                pairs.mention
            ]
            has_right = np.bincount(pairs.mention[is_right], minlength=len(entities)) > 0
            is_new = ~marked & gold.is_complete
            is_new[np.unique(entities, return_index=True)[1]] = True
            is_new &= ~has_right & (marked | gold.is_complete)
            right_odds = _sum_by(odds * as_index(is_right, odds), pairs.mention, len(entities))
            known = as_index(has_right | is_new, odds)
            likelihood = (right_odds + as_index(is_new, odds))[known] / all_odds[known]
            total = total - likelihood.log().sum() + self.filter.loss(tokens, mentions, gold)
        return total

    def predict(self, vectors: list[Tensor], inputs: list[Candidates]) -> list[Resolution]:
        analyses = [each.analysis for each in inputs if each.analysis is not None]
        assert len(analyses) == len(inputs)
        mentions = self.mention_vectors(vectors, analyses)
        counts = [len(analysis.mention_cues) for analysis in analyses]
        doc_odds = self.link_odds(mentions, analyses).split([len(a.pair_cues) for a in analyses])
        are_mentions = self.filter(vectors, mentions, counts)
        resolutions = []
        for candidates, analysis, scored, is_mention in zip(
            inputs, analyses, doc_odds, are_mentions
        ):
            pairs, odds = analysis.pairs, scored.cpu().numpy() * analysis.prior_odds()
            probabilities = odds / (1 + np.bincount(pairs.mention, odds)[pairs.mention])
            kept = probabilities > _NEGLIGIBLE
            columns = (pairs.mention[kept], pairs.antecedent[kept], probabilities[kept])
            options = list(zip(*(column.tolist() for column in columns)))
            resolutions.append(Resolution(candidates, options, is_mention))
        return resolutions


def _sum_by(values: Tensor, groups: np.ndarray, count: int) -> Tensor:
    return values.new_zeros(count).index_add(0, as_index(groups, values), values)
