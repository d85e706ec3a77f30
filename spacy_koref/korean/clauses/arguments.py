"""Which of a predicate's dependents is its subject, its object and its complement."""

from collections.abc import Mapping

from .frames import Frame, Link
from .lexicon import TRANSITIVES
from .predicates import Predicate
from .roles import is_actor, is_adjunct, is_adnominal, is_object, is_subject, is_topic
from .words import Word


def fill(
    frame: Frame,
    dependents: list[Word],
    postpositions: Mapping[Word, Word],
    frame_of: Mapping[Word, Frame],
) -> None:
    predicate, subjects, objects = frame.predicate, [], []
    has_content = False
    for word in dependents:
        if word in postpositions:
            frame.others += [] if is_adnominal(word) else [postpositions[word]]
        elif is_subject(word):
            subjects.append(word)
        elif is_object(word) and predicate.tag != "VCP":
            objects.append(word)
        elif word in frame_of:
            has_content |= frame_of[word].link in (Link.REPORTED, Link.CONTENT)
        elif is_adjunct(word):
            frame.others.append(word)
    if predicate.tag == "VCP" and predicate.main.verb:
        frame.complement = predicate.main
    elif _ends_in_complement(subjects, predicate):
        frame.complement = subjects.pop()
    frame.object = _last_marked(objects)
    if predicate.may_take_object and not (objects or has_content):
        frame.object = _topical_object(subjects, predicate)
    subjects = [word for word in subjects if word is not frame.object]
    frame.subject = _last_marked(subjects)
    rest = (word for word in subjects + objects if word not in (frame.subject, frame.object))
    frame.others = sorted([*frame.others, *rest], key=lambda word: word.number)


def _last_marked(words: list[Word]) -> Word | None:
    """Of 코끼리는 코가 길다 the subject is the nose. A word with a particle comes first."""
    return max(words, key=lambda word: (bool(word.particles), word.number), default=None)


def _ends_in_complement(subjects: list[Word], predicate: Predicate) -> bool:
    """의사가 되다 and 의사가 아니다 mark their complement as a subject."""
    if not subjects or not (predicate.stem == "되" or predicate.tag == "VCN"):
        return False
    return not is_topic(subjects[-1]) or (len(subjects) > 1 and predicate.tag == "VCN")


def _topical_object(subjects: list[Word], predicate: Predicate) -> Word | None:
    """빵 of 그는 빵도 먹었다, of 빵은 내가 먹었다 and of 빵은 먹었다."""
    unmarked = [word for word in subjects if word.particle not in ("가", "께서", "에서")]
    things = [word for word in unmarked if not is_actor(word)]
    if things and (len(subjects) > 1 or predicate.stem in TRANSITIVES):
        return things[-1]
    return unmarked[-1] if len(unmarked) > 1 else None
