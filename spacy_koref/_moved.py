"""Keeps the module paths of earlier releases working, for `import`, `python -m` and pickles."""

import sys
from importlib.abc import InspectLoader
from importlib.machinery import ModuleSpec
from typing import Any

_PREFIX = f"{__package__}."

MODULES = {
    "amr.annotation": "annotation.graphs",
    "coref.analysis": "coref.features.korean.analysis",
    "coref.cues": "coref.features.korean.cues",
    "coref.english_analysis": "coref.features.english.analysis",
    "coref.english_cues": "coref.features.english.cues",
    "coref.english_pairs": "coref.features.english.pairs",
    "coref.english_table": "coref.features.english.table",
    "coref.mention_pair": "coref.svm.component",
    "coref.mention_pair_features": "coref.svm.features",
    "coref.mention_pair_svm": "coref.svm.model",
    "coref.network": "coref.networks.shared",
    "coref.pairs": "coref.features.korean.pairs",
    "coref.pointer": "coref.networks.pointer",
    "coref.ranker": "coref.networks.ranker",
    "coref.rules": "coref.features.korean.rules",
    "coref.silver": "corpora.synthetic.silver",
    "coref.table": "coref.features.korean.table",
    "coref.wording": "coref.features.korean.wording",
    "corpora.brackets": "corpora.formats.brackets",
    "corpora.conll2003": "corpora.formats.conll2003",
    "corpora.conll2012": "corpora.formats.conll2012",
    "corpora.conllu": "corpora.formats.conllu",
    "corpora.conllu_writer": "corpora.formats.conllu_writer",
    "corpora.gold_tokens": "corpora.readers.gold_tokens",
    "corpora.jsonlines": "corpora.formats.jsonlines",
    "corpora.klue": "corpora.formats.klue",
    "corpora.klue_dp": "corpora.formats.klue_dp",
    "corpora.klue_ner": "corpora.formats.klue_ner",
    "corpora.koconovel": "corpora.formats.koconovel",
    "corpora.penman": "corpora.formats.penman",
    "corpora.rehearsal": "corpora.readers.rehearsal",
    "corpora.training": "corpora.readers.training",
    "corpora.universal_anaphora": "corpora.formats.universal_anaphora",
    "corpora.wikiextractor": "corpora.formats.wikiextractor",
    "glue.msgpack_hooks": "annotation.msgpack_hooks",
    "korean.descriptions": "korean.reference.descriptions",
    "korean.kiwi": "korean.tokens.kiwi",
    "korean.lexicon": "korean.reference.lexicon",
    "korean.longest_phrases": "korean.reference.longest_phrases",
    "korean.morphemes": "korean.tokens.morphemes",
    "korean.names": "korean.reference.names",
    "korean.normalize": "korean.tokens.normalize",
    "korean.noun_phrases": "korean.reference.noun_phrases",
    "korean.numerals": "korean.concepts.numerals",
    "korean.particles": "korean.tokens.particles",
    "korean.phrases": "korean.tokens.phrases",
    "korean.pronouns": "korean.reference.pronouns",
    "korean.quotations": "korean.reference.quotations",
    "korean.referents": "korean.reference.referents",
    "korean.rewording": "korean.reference.rewording",
    "korean.splits": "korean.tokens.splits",
    "korean.tags": "korean.tokens.tags",
    "korean.tokenizer": "korean.tokens.tokenizer",
    "korean.vectors": "korean.tokens.vectors",
    "ner.augment": "corpora.synthetic.swapped_names",
}

_STAND_IN = """
import importlib, runpy, sys
if __name__ == "__main__":
    runpy.run_module({new!r}, run_name="__main__", alter_sys=True)
else:
    sys.modules[__name__] = importlib.import_module({new!r})
"""


class _Importer(InspectLoader):
    """An old path gives the very module that the new one gives, so nothing is defined twice."""

    def find_spec(self, fullname: str, *_: Any) -> ModuleSpec | None:
        is_moved = fullname.startswith(_PREFIX) and fullname.removeprefix(_PREFIX) in MODULES
        return ModuleSpec(fullname, self) if is_moved else None

    def get_source(self, fullname: str) -> str:
        return _STAND_IN.format(new=_PREFIX + MODULES[fullname.removeprefix(_PREFIX)])


def install() -> None:
    # First in line, since an upgrade in place can leave an old file behind.
    sys.meta_path.insert(0, _Importer())  # type: ignore[arg-type]
