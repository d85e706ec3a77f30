"""What a corpus leaves unmarked must not be trained as a negative."""

import numpy as np
import pytest
import torch
from spacy.training import Example

import spacy_koref
from spacy_koref.annotation import set_clusters, set_scope
from spacy_koref.coref.networks.pointer import _next_mentions

ENCODER = {"@architectures": "spacy_koref.MorphemeEncoder.v1", "vector_rows": 0, "width": 16}
TEXT = "부산은 항구다. 부산은 넓다."


def example(nlp, scope, chains):
    doc, gold = nlp.make_doc(TEXT), nlp.make_doc(TEXT)
    doc.spans["mentions"] = [doc[0:1], doc[5:6]]
    set_clusters(gold, [[gold[i : i + 1] for i in chain] for chain in chains])
    set_scope(gold, scope)
    return Example(doc, gold)


def gradients_after_a_text_with_no_people(factory, architecture, scope, settings):
    nlp = spacy_koref.blank()
    model = {"@architectures": f"spacy_koref.{architecture}.v1", "tok2vec": ENCODER}
    component = nlp.add_pipe(factory, config={"model": model, **settings})
    nlp.initialize(lambda: [example(nlp, name, [[0, 5]]) for name in ("all", "people")])
    nlp.update([example(nlp, scope, [])], sgd=False)
    parameters = component.model.shims[0].module.named_parameters()
    return {name: torch.zeros_like(p) if p.grad is None else p.grad for name, p in parameters}


@pytest.mark.parametrize(("scope", "is_negative"), [("all", True), ("people", False)])
@pytest.mark.parametrize(
    ("architecture", "link_layer"), [("AntecedentRanker", "output"), ("MentionPointer", "query")]
)
def test_unmarked_links(architecture, link_layer, scope, is_negative):
    settings = {"candidates": ["mentions"]}
    gradients = gradients_after_a_text_with_no_people("koref_coref", architecture, scope, settings)
    assert bool(gradients[f"{link_layer}.weight"].any()) is is_negative


def test_a_scope_trains_only_its_own_brackets():
    gradients = gradients_after_a_text_with_no_people(
        "koref_mentions", "BracketTagger", "people", {}
    )
    trained = gradients["upper_labels.embeddings"].flatten(1).any(dim=1)
    assert trained.tolist() == [False, False, True, True]


def test_the_pointers_target_is_the_next_mention_or_itself():
    assert _next_mentions(np.array([3, -1, 5, 3, -1, 3])).tolist() == [3, 1, 2, 5, 4, 5]
