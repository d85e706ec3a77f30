"""Silver coreference data from Wikipedia.

Precise rules and the article's title give chains. Repeated names are then reworded as pronouns
and short forms, whose antecedents are known for certain. What no rule decides stays unmarked.
"""

import argparse
from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import islice
from pathlib import Path
from random import Random

import numpy as np
import spacy
from spacy.language import Language
from spacy.tokens import Doc, DocBin

from ...annotation import LINKS_ONLY
from ...coref.features.korean.analysis import Analysis
from ...coref.features.korean.rules import Rule
from ...coref.features.korean.table import MentionTable
from ...coref.rule_component import analyse
from ...grouping import DisjointSets
from ...korean.inflection import attach_particle
from ...korean.reference import rewording
from ...korean.reference.referents import Case, Kind
from ..files import replacing
from ..formats.wikiextractor import Article, read_articles
from ..gold import add_chains, make_doc, split_words

_EXCERPT_WORDS = (25, 40, 60, 90)
_REWORDED_SHARE = 0.7


def make_silver(nlp: Language, articles: Iterable[Article], *, seed: int = 0) -> Iterator[Doc]:
    """A gold Doc for the opening of each article that has a reworded mention."""
    random = Random(seed)
    openings = ((_opening(a.text, random.choice(_EXCERPT_WORDS)), a) for a in articles)
    for doc, article in nlp.pipe(openings, as_tuples=True):
        if not (analysis := analyse(doc)):
            continue
        chains = _sure_chains(analysis, article.title)
        wordings: dict[int, str] = {}
        for chain in chains:
            wordings |= _reword(analysis.table, chain, random)
        if wordings:
            text, ranges = _rewrite(doc, analysis.table, wordings)
            marked = [[ranges[i] for i in chain if i in ranges] for chain in chains]
            edges = [edge for chain in marked for extent in chain for edge in extent]
            gold = make_doc(nlp.vocab, text, split_words(text, edges), f"kowiki-{article.id}")
            add_chains(gold, [chain for chain in marked if chain], LINKS_ONLY, None)
            yield gold


def _opening(text: str, words: int) -> str:
    """The first sentences, without headings, up to about `words`."""
    taken = ""
    for line in (line for line in text.split("\n") if line.count(" ") > 3):
        for sentence in line.replace("다. ", "다.\0").split("\0"):
            taken += sentence + " "
            if taken.count(" ") >= words:
                return taken.strip()
        taken = taken[:-1] + "\n"
    return taken.strip()


def _sure_chains(analysis: Analysis, title: str) -> list[list[int]]:
    """Chains, with names that have no other mention as singletons."""
    table = analysis.table
    sets, known = DisjointSets(table.size), set(np.flatnonzero(table.is_name).tolist())
    topic = "".join(title.partition("(")[0].lower().split())
    topical = [i for i, referent in enumerate(table.referents) if referent.text == topic]
    links = [(i, topical[0]) for i in topical]
    latest_plurals: dict[str, int] = {}
    for i in np.flatnonzero((table.plural > 0) & (table.kind == Kind.COMMON)).tolist():
        links.append((i, latest_plurals.setdefault(table.referents[i].text, i)))
    for mention, antecedent in links:
        sets.join(mention, antecedent)
        known.add(mention)
    for mention, antecedent, rule in analysis.ruled():
        # The pronoun rule is trusted only where it agrees with the title, or has little choice.
        is_topic = bool(topical) and sets.find(antecedent) == sets.find(topical[0])
        is_near = table.sentence[mention] - table.sentence[antecedent] <= 1
        if rule != Rule.PERSONAL_PRONOUN or is_topic or (is_near and table.is_subject[antecedent]):
            sets.join(mention, antecedent)
            known |= {mention, antecedent}
    chains = defaultdict(list)
    for mention in sorted(known):
        chains[sets.find(mention)].append(mention)
    return list(chains.values())


def _reword(table: MentionTable, chain: list[int], random: Random) -> dict[int, str]:
    """New wordings for some of a chain's mentions."""
    first = table.referents[chain[0]]
    named = [i for i in chain if table.is_name[i]]
    if len(set(table.category[named])) > 1 or table.case[chain[0]] == Case.BARE:
        return {}  # the entity tagger is unsure what it is, or it is part of a longer name
    is_person = bool(table.is_person[chain[0]] and table.is_name[chain[0]])
    persona = rewording.invent_person(random) if is_person and random.random() < 0.6 else None
    female = (
        persona.is_female
        if persona
        else any(rewording.is_female(table.referents[i]) for i in chain)
    )
    wordings = {chain[0]: persona.full} if persona and len(chain) > 1 else {}
    for previous, mention in zip(chain, chain[1:]):
        distance, case = (
            table.sentence[mention] - table.sentence[previous],
            Case(table.case[mention]),
        )
        has_particle = Case.TOPIC <= case <= Case.ADVERBIAL
        rivals = table.category[previous + 1 : mention] == first.category
        is_clear = table.is_subject[previous] or not (first.category and rivals.any())
        may_change = (
            has_particle and is_clear and distance <= 1 and random.random() < _REWORDED_SHARE
        )
        wording = None
        if not is_person:
            if may_change and distance and table.kind[mention] <= Kind.NAME:
                wording = rewording.refer_back(first, case, random)
        elif table.kind[mention] == Kind.THIRD or (may_change and distance):
            wording = rewording.personal_pronoun(female)
        elif may_change and table.is_subject[previous] and case == Case.GENITIVE:
            wording = rewording.reflexive(random)
        elif persona and table.is_name[mention]:
            wording = random.choice(persona.short)
        if wording:
            wordings[mention] = wording
    return wordings


def _rewrite(
    doc: Doc, table: MentionTable, wordings: dict[int, str]
) -> tuple[str, dict[int, tuple[int, int]]]:
    """The new text, and the characters in it of each candidate that is still there."""
    pieces = [token.text for token in doc]
    gaps = [token.whitespace_ for token in doc]
    extents = list(zip(table.core_start.tolist(), table.end.tolist()))
    replaced: dict[int, int] = {}
    for mention, wording in wordings.items():
        start, end = extents[mention]
        if "+" in doc[end - 1].tag_ or any(token in replaced for token in range(start, end)):
            continue
        replaced |= dict.fromkeys(range(start, end), mention)
        pieces[start:end] = [wording] + [""] * (end - start - 1)
        gaps[start : end - 1] = [""] * (end - start - 1)
        if end < len(doc) and not gaps[end - 1]:
            pieces[end] = attach_particle(wording, pieces[end], tag=doc[end].tag_)
    starts = np.cumsum([0, *(len(piece + gap) for piece, gap in zip(pieces, gaps))]).tolist()
    ranges = {
        mention: (starts[start], starts[end] - len(gaps[end - 1]))
        for mention, (start, end) in enumerate(extents)
        if replaced.get(start, mention) == replaced.get(end - 1, mention) == mention
    }
    return "".join(piece + gap for piece, gap in zip(pieces, gaps)), ranges


def main() -> None:
    parser = argparse.ArgumentParser(
        "python -m spacy_koref.corpora.synthetic.silver", description=__doc__
    )
    parser.add_argument("pipeline", help="a pipeline with a parser and an entity tagger")
    parser.add_argument("articles", type=Path, help="WikiExtractor output")
    parser.add_argument("output", type=Path, help="the .spacy file to write")
    parser.add_argument("--limit", type=int, help="read only this many articles")
    args = parser.parse_args()
    nlp = spacy.load(args.pipeline, exclude=["mentions", "coref", "amr"])
    articles = islice(read_articles(args.articles), args.limit)
    docs = DocBin(docs=make_silver(nlp, articles), store_user_data=True)
    with replacing(args.output) as partial:
        docs.to_disk(partial)
    print(f"Wrote {len(docs)} documents to {args.output}")


if __name__ == "__main__":
    main()
