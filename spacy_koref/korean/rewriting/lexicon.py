"""Word classes that decide how a name goes in. The lists are model-written."""

from ..reference.lexicon import ORGANISATION_NOUNS, PERSON_NOUNS, PLACE_NOUNS, TITLES
from ..wordlist import words

# They point back, and say nothing that the name does not: 이 회사, 같은 법.
POINTERS = words("이 그 저 해당 동 본 위 이번 같은")
# They mean anyone of that kind: 이런 분.
LIKENESSES = words("이런 그런 저런 이러한 그러한")
# Nouns that only say what kind of thing is meant, so that the name can take their place.
THING_NOUNS = (ORGANISATION_NOUNS - {"계열사", "연구원"}) | PLACE_NOUNS
THING_NOUNS |= words(
    """당사 동사 귀사 폐사 보험사 재판부 법원 악단 오케스트라 기구 행사 대회 회의 축제 전시
    공연 프로그램 작품 영화 드라마 소설 책 노래 곡 앨범 그림 게임 제품 법 배 절 건물"""
)
KIND_NOUNS = THING_NOUNS | words("갑 을 녀석 놈 경찰 검찰")
# Nouns that tell a relation or a part in a case. They stay, before the name: 피고인 김민준.
ROLE_NOUNS = PERSON_NOUNS | words(
    """피고 원고 청구인 피청구인 신청인 피신청인 제청신청인 참가인 망인 고인 사건본인 채권자
    채무자 임대인 임차인 자회사 모회사 계열사 협력사 소속사"""
)
# These follow the name: 김민준 감독, 은주 언니.
_ADDRESSES = TITLES | words("언니 누나 오빠 형 선배 어르신 노인 할머니 할아버지 아저씨 연출 계장")
_TITLE_ENDINGS = tuple(words("님 장 관 원 사 자 단 수 인 표 독 가"))
HONORIFICS = words("씨 군 양 옹 님")

# A subject follows these where they open its sentence.
CONNECTIVES = words(
    """그리고 그러나 그런데 그래서 그러면서 그러자 그러고는 그러다 그러다가 그래도 그러므로 그러니
    그러니까 그럼에도 그렇지만 그리하여 하지만 근데 따라서 또 또한 이어 이어서 아울러 특히 한편
    다만 단 반면 대신 결국 게다가 더불어 나아가 이에 이로써 앞서 우선 먼저 끝으로 마지막으로 즉
    또는"""
)
CONNECTIVE_PAIRS = words(
    """이에+따라 이를+위해 이를+통해 이와+함께 이와+관련 이와+관련해 이에+대해 이에+앞서 이+밖에
    이+밖에도 그+밖에 그+결과 이+때문에 그럼에도+불구하고 뿐만+아니라"""
)
# Endings after which a clause with another subject may begin.
CLAUSE_ENDINGS = words(
    """고 며 으며 지만 나 으나 는데 은데 ᆫ데 자 자마자 면서 으면서 어서 아서 니 으니 니까 으니까 면
    으면 므로 으므로 더니 어 아"""
)
# With 은 or 는 these set the scene, and leave room for a subject: 올해는, 지금은.
TIME_NOUNS = words("올해 지난해 작년 내년 오늘 어제 내일 지금 현재 당시 요즘 이번 이날 그날 이제")


def is_address(word: str) -> bool:
    return word in _ADDRESSES or (word.endswith("님") and len(word) > 2)


def may_be_title(word: str) -> bool:
    """Of a word that follows a person's name: 통상교섭본부장, 특파원, 9단."""
    return is_address(word) or (len(word) > 1 and word.endswith(_TITLE_ENDINGS))
