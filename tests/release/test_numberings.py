"""The numbers by which saved weights know words and categories never change."""

import json

import numpy as np
from spacy.tokens import DocBin
from spacy.vocab import Vocab

from spacy_koref.amr.anchored.candidates import RULES
from spacy_koref.amr.anchored.inventory import WIKI_CHOICES
from spacy_koref.amr.sequential.copying import CHANNELS
from spacy_koref.coref.features.cues import CUE_GROUPS, ROWS_PER_CUE
from spacy_koref.coref.features.english.pairs import Overlap
from spacy_koref.coref.features.korean.cues import mention_cues, pair_cues
from spacy_koref.coref.features.korean.rules import Rule
from spacy_koref.coref.features.korean.wording import Match
from spacy_koref.coref.rule_component import analyse
from spacy_koref.english.phrases import Form, Sex
from spacy_koref.korean.reference.pronoun_numbers import PRONOUN_NUMBERS
from spacy_koref.korean.reference.referents import Case, Category, Gender, Kind
from spacy_koref.korean.reference.roles import FUNCTIONS, HEAD_TAGS


def test_lists_are_only_appended_to(released):
    saved = json.loads((released / "numberings.json").read_text(encoding="utf8"))
    saved = {name: text.split(", ") for name, text in saved.items()}
    for enum in (Kind, Category, Gender, Case, Rule, Match, Form, Sex, Overlap):
        names = saved.pop(enum.__name__)
        assert [enum[name] for name in names] == list(range(len(names)))
    pronouns = saved.pop("pronouns")
    assert [PRONOUN_NUMBERS[word] for word in pronouns] == list(range(1, len(pronouns) + 1))
    assert max(PRONOUN_NUMBERS.values()) < ROWS_PER_CUE
    # The shapes of weights follow these, so they cannot even grow.
    assert saved == {
        "functions": list(FUNCTIONS),
        "head tags": list(HEAD_TAGS),
        "spelling rules": list(RULES),
        "wiki choices": list(WIKI_CHOICES),
        "copy channels": list(CHANNELS),
    }


def test_each_cue_keeps_its_rows(released, snapshot, expected):
    docs = DocBin().from_disk(released / "docs.spacy").get_docs(Vocab())
    assert [snapshot.describe_cues(doc) for doc in docs] == expected["cues"]


def test_a_member_that_the_weights_do_not_know_reads_as_their_last(bundle):
    analysis = analyse(bundle("박서연은 서울에 산다. 그녀는 자기 집으로 갔다.", disable=["amr"]))
    inputs = analysis.table, analysis.pairs, analysis.rules, CUE_GROUPS

    def cues(case):
        analysis.table.case[0] = case
        return np.concatenate([mention_cues(*inputs), pair_cues(*inputs)], axis=None).tolist()

    assert cues(Case.PUNCTUATION + 1) == cues(Case.PUNCTUATION) != cues(Case.FOCUS)
