"""The longest noun phrase of each head in a parse."""

from collections.abc import Iterator

from spacy.tokens import Doc, Token

from ..tokens.tags import NOMINAL_TAGS, first_tag

# Labels of a token that is not the head of its word.
_INSIDE_WORD = frozenset({"compound", "affix", "appos", "case", "aux", "mark", "cc", "punct"})
# A noun that is a predicate heads its whole clause. These dependents, in Sejong's labels and
# in UD's, belong to the clause and not to the noun phrase.
_CLAUSE_FUNCTIONS = ("_SBJ", "_OBJ", "_AJT", "_CMP")
_CLAUSE_LABELS = frozenset(
    {"VP", "VNP", "AP", "IP", "nsubj", "csubj", "obj", "iobj", "obl", "advcl", "advmod", "dep"}
)


def longest_phrases(doc: Doc) -> Iterator[tuple[int, int]]:
    """Yield token ranges that hold a head's modifiers, clauses included, but not its particles."""
    for head in doc:
        if first_tag(head.tag_) not in NOMINAL_TAGS or head.dep_ in _INSIDE_WORD:
            continue
        end = head.i + 1
        while end < len(doc) and doc[end].tag_ == "XSN" and not doc[end - 1].whitespace_:
            end += 1
        is_verb_stem = end < len(doc) and doc[end].tag_.startswith(("XSV", "XSA", "XSM"))
        if not is_verb_stem:
            yield _without_stray_marks(doc, _first_modifier(head), end), end


def _first_modifier(head: Token) -> int:
    start = head.i
    for child in reversed(list(head.lefts)):
        if child.dep_ in _CLAUSE_LABELS or child.dep_.endswith(_CLAUSE_FUNCTIONS):
            break
        start = child.left_edge.i
    return start


def _without_stray_marks(doc: Doc, start: int, end: int) -> int:
    """An opening bracket or quote stays only if the phrase closes it."""
    while start < end - 1 and doc[start].pos_ in ("PUNCT", "SPACE", "ADP"):
        if doc[start].tag_ == "SSO" and any(token.tag_ == "SSC" for token in doc[start:end]):
            break
        start += 1
    return start
