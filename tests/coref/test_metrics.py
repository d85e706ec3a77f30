from itertools import combinations

import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st
from scorch import scores as scorch

from spacy_koref.coref.metrics import b_cubed, ceaf_e, conll_f1, count_corpus, lea, muc

# The worked example of Pradhan et al. 2014.
GOLD = [set("abc"), set("defg")]
FOUND = [set("ab"), set("cd"), set("fghi")]

chains = st.dictionaries(st.integers(0, 11), st.integers(0, 4), min_size=1).map(
    lambda owner: [{m for m in owner if owner[m] == chain} for chain in set(owner.values())]
)
seeded = settings(derandomize=True, deadline=None)


@pytest.mark.parametrize(
    ("metric", "recall", "precision"),
    [
        (muc, 2 / 5, 2 / 5),
        (b_cubed, 35 / 84, 4 / 8),
        (ceaf_e, 1.3 / 2, 1.3 / 3),
        (lea, (3 * 1 / 3 + 4 * 1 / 6) / 7, (2 * 1 + 2 * 0 + 4 * 1 / 6) / 8),
    ],
)
def test_the_worked_example(metric, recall, precision):
    counts = metric(GOLD, FOUND)
    assert (counts.recall, counts.precision) == pytest.approx((recall, precision))


@seeded
@given(chains, chains)
def test_against_scorch(gold, found):
    # scorch fails where the two sides share no mention.
    assume(set().union(*gold) & set().union(*found))
    for ours, theirs in [(muc, scorch.muc), (b_cubed, scorch.b_cubed), (ceaf_e, scorch.ceaf_e)]:
        counts = ours(gold, found)
        assert (counts.recall, counts.precision, counts.f1) == pytest.approx(theirs(gold, found))
    assert conll_f1(count_corpus([(gold, found)])) == pytest.approx(scorch.conll2012(gold, found))


@seeded
@given(chains, chains)
def test_lea_against_listing_every_link(gold, found):
    def links(chain):
        return set(combinations(sorted(chain), 2)) or {(m, m) for m in chain}

    def share(these, those):
        kept = set().union(*map(links, those))
        return sum(len(c) * len(links(c) & kept) / len(links(c)) for c in these) / sum(
            map(len, these)
        )

    counts = lea(gold, found)
    expected = (share(gold, found), share(found, gold))
    assert (counts.recall, counts.precision) == pytest.approx(expected)


@seeded
@given(chains, chains, chains, chains)
def test_a_corpus_scores_as_one_long_document(gold, found, more_gold, more_found):
    def apart(chains):
        return [{str(mention) for mention in chain} for chain in chains]

    summed = count_corpus([(gold, found), (more_gold, more_found)])
    joined = count_corpus([(gold + apart(more_gold), found + apart(more_found))])
    assert [c.f1 for c in summed.values()] == pytest.approx([c.f1 for c in joined.values()])


@pytest.mark.parametrize(("gold", "found"), [([], []), (GOLD, []), ([], FOUND)])
def test_nothing_to_compare_scores_zero(gold, found):
    assert {counts.f1 for counts in count_corpus([(gold, found)]).values()} == {0}
