"""Earlier candidates that a candidate's words recall, however far back they are."""

from collections import defaultdict
from enum import IntEnum

import numpy as np

from ....korean.reference import names
from ....korean.reference.referents import Category, Kind, Referent


class Match(IntEnum):
    """From the strongest to the weakest. Saved weights depend on the numbers: append only."""

    NONE = 0
    SAME_TEXT = 1
    SAME_NAME = 2  # 정도윤 교수, 정도윤
    SURNAME_AND_TITLE = 3  # 정도윤 교수, 정 교수
    PART_OF_NAME = 4  # 장예준, 예준
    SURNAME = 5  # 정도윤, 정 교수
    CLIPPED = 6  # 국토교통부, 국토부
    SAME_HEAD = 7  # 낡은 자전거, 그 자전거
    SAME_ENDING = 8  # 한빛은행, 이 은행
    LONGER_NAME = 9  # 예준, 장예준


Key = tuple[Match, str]
_RECALLED = {Match.SAME_TEXT: 3, Match.SAME_HEAD: 2, Match.SURNAME: 2}
_CLIPPING_REACH = 12


def match_words(referents: list[Referent]) -> np.ndarray:
    """Rows of (candidate, earlier candidate, match): a bounded number for each candidate."""
    holders: dict[Key, list[int]] = defaultdict(list)
    # The latest long names, by their first and by their last syllable.
    by_first: dict[str, dict[str, int]] = defaultdict(dict)
    by_last: dict[str, dict[str, int]] = defaultdict(dict)
    keys_of: dict[Referent, tuple[list[Key], list[Key]]] = {}
    rows: list[int] = []
    for index, referent in enumerate(referents):
        if referent not in keys_of:
            keys_of[referent] = _keys(referent)
        sought, offered = keys_of[referent]
        for key in sought:
            if key in holders:
                for earlier in holders[key][-_RECALLED.get(key[0], 1) :]:
                    rows += (index, earlier, int(key[0]))
        for key in offered:
            holders[key].append(index)
        if referent.kind <= Kind.NAME and referent.category != Category.PERSON:
            text = referent.text
            for alike in (by_first[text[0]], by_last[text[-1]]):
                for full, earlier in alike.items():
                    if len(text) < len(full) and names.is_clipped_from(text, full):
                        rows += (index, earlier, Match.CLIPPED)
                if len(text) > 3 and (referent.kind == Kind.NAME or referent.category):
                    alike.pop(text, None)
                    alike[text] = index
                    if len(alike) > _CLIPPING_REACH:
                        del alike[next(iter(alike))]
    return np.array(rows, dtype=np.int64).reshape(-1, 3)


def _keys(referent: Referent) -> tuple[list[Key], list[Key]]:
    """The keys that a referent looks for among earlier ones, and those that it answers to."""
    text, head, name = referent.text, referent.head, "".join(referent.name)
    sought, offered = [(Match.SAME_TEXT, text)], [(Match.SAME_TEXT, text)]
    if referent.kind >= Kind.THIRD:
        return sought, offered
    offered.append((Match.SAME_HEAD, head))
    sought.append((Match.SAME_HEAD, head))
    if referent.kind == Kind.DEMONSTRATIVE:
        sought.append((Match.SAME_ENDING, head))
    elif referent.kind != Kind.TITLED:
        offered += [(Match.SAME_ENDING, head[-size:]) for size in (1, 2, 3) if size < len(head)]
    if referent.kind == Kind.COMMON:  # a given name is easily taken for a common noun
        sought.append((Match.PART_OF_NAME, names.without_familiar_suffix(text)))
    if len(name) > 1:
        sought += [(Match.SAME_NAME, name), (Match.PART_OF_NAME, name)]
        offered += [(Match.SAME_NAME, name), (Match.LONGER_NAME, name)]
    if name and referent.category in (Category.PERSON, Category.UNKNOWN):
        parts, surname = names.short_names(referent.name), names.surname(referent.name)
        offered += [(Match.PART_OF_NAME, part) for part in parts]
        sought += [(Match.LONGER_NAME, part) for part in sorted(parts)]
        if surname == name:
            sought += [(Match.SURNAME_AND_TITLE, text), (Match.SURNAME, name)]
        else:
            offered.append((Match.SURNAME, surname))
            if referent.kind == Kind.TITLED:
                offered.append((Match.SURNAME_AND_TITLE, surname + head))
    return sought, offered
