"""KakaoTalk's exports, to dialogues. No pipeline runs."""

import unicodedata

import pytest

from spacy_koref.batch.documents import read_documents
from spacy_koref.batch.settings import Reading
from spacy_koref.batch.sources import find_sources

TURNS = (
    ("김도윤", "나 도착했어"),
    ("박 서연", "준비물 : 우산, 물\n\n[공지] 늦지 마"),
    ("김도윤", "사장님이 들어왔습니다."),
)
EXPORTS = {
    "windows.txt": """등산 모임 님과 카카오톡 대화
저장한 날짜 : 2024-03-06 09:10:11

--------------- 2024년 3월 5일 화요일 ---------------
김도윤님이 박 서연님을 초대하였습니다.
[김도윤] [오후 2:01] 나 도착했어
[김도윤] [오후 2:01] 사진 3장
[박 서연] [오후 2:02] 준비물 : 우산, 물

[공지] 늦지 마
최준호님이 나갔습니다.
--------------- 2024년 3월 6일 수요일 ---------------
[박 서연] [오전 8:00] 삭제된 메시지입니다.
[김도윤] [오전 9:00] 사장님이 들어왔습니다.
""",
    "android.txt": """등산 모임 3 카카오톡 대화
저장한 날짜 : 2024년 3월 6일 오전 9:10


2024년 3월 5일 오후 2:00
2024년 3월 5일 오후 2:00, 김도윤님이 박 서연님을 초대했습니다.
2024년 3월 5일 오후 2:01, 김도윤 : 나 도착했어
2024년 3월 5일 오후 2:01, 김도윤 : 이모티콘
2024년 3월 5일 오후 2:02, 박 서연 : 준비물 : 우산, 물

[공지] 늦지 마
2024년 3월 5일 오후 2:03, 최준호님이 나갔습니다.

2024년 3월 6일 오전 9:00
2024년 3월 6일 오전 9:00, 김도윤 : 사장님이 들어왔습니다.
""",
    "ios.txt": """Talk_2024.3.6 09:10-1.txt
저장한 날짜 : 2024. 3. 6. 09:10


2024년 3월 5일 화요일
2024. 3. 5. 14:00: 김도윤님이 박 서연님을 초대했습니다.
2024. 3. 5. 14:01, 김도윤 : 나 도착했어
2024. 3. 5. 14:02, 박 서연 : 준비물 : 우산, 물

[공지] 늦지 마

2024년 3월 6일 수요일
2024. 3. 6. 08:00: 최준호님이 나갔습니다.
2024. 3. 6. 09:00, 김도윤 : 사장님이 들어왔습니다.
""",
    "mac.csv": """Date,User,Message
2024-03-05 14:00:00,"김도윤","김도윤님이 박 서연님을 초대했습니다."
2024-03-05 14:01:00,"김도윤","나 도착했어"
2024-03-05 14:02:00,"박 서연","준비물 : 우산, 물

[공지] 늦지 마"
,,"메시지가 삭제되었습니다."
2024-03-06 09:00:00,"김도윤","사장님이 들어왔습니다."
""",
}
SAVED = {
    "plain": str.encode,
    "bom": lambda text: text.replace("\n", "\r\n").encode("utf-8-sig"),
    "cp949": lambda text: text.encode("cp949"),
    "utf-16": lambda text: text.encode("utf-16"),
    "nfd": lambda text: unicodedata.normalize("NFD", text).encode(),
}


@pytest.fixture
def read(tmp_path):
    def read(name, content, format=None, **options):
        (tmp_path / name).write_bytes(content if type(content) is bytes else content.encode())
        sources, errors = find_sources([str(tmp_path / name)], format)[0], []
        documents = list(read_documents(sources, Reading(**options), errors.append))
        return [each.content for each in documents], [(e.line, e.cause) for e in errors]

    return read


@pytest.mark.parametrize("save", SAVED.values(), ids=SAVED)
@pytest.mark.parametrize("name", EXPORTS)
def test_an_export_is_a_dialogue(read, name, save):
    assert read(name, save(EXPORTS[name])) == ([TURNS], [])
    assert read("chat", save(EXPORTS[name])) == ([TURNS], [])
    assert read("chat.log", save(EXPORTS[name]), "kakaotalk") == ([TURNS], [])


@pytest.mark.parametrize("name", ["windows.txt", "android.txt"])
def test_so_is_a_part_cut_from_one(read, name):
    assert read(name, EXPORTS[name].split("\n", 3)[3]) == ([TURNS], [])


def test_a_macs_table_may_have_been_edited(read):
    rows = "Message,User,Date,비고\n가님이\u00a0나갔습니다.,가,,\n안녕,나,,\n"
    assert read("a.csv", rows) == ([(("나", "안녕"),)], [])
    assert read("a.csv", "Date,User,Message,text\n,가,안녕,고친 글\n") == (["고친 글"], [])


def test_it_can_be_read_as_any_other_file(read):
    assert read("a.txt", EXPORTS["ios.txt"], "text") == ([EXPORTS["ios.txt"].strip()], [])
    assert read("a.csv", EXPORTS["mac.csv"], text_field="Message")[0][1] == "나 도착했어"


@pytest.mark.parametrize(
    "text",
    [
        "[INFO] [12:00] 서버를 켰다",
        "증거는 다음과 같다.\n[김도윤] [오후 2:01] 나 도착했어",
        "회의록\n저장한 날짜 : 2024-03-06 09:10:11\n안건은 없다.",
    ],
)
def test_other_text_stays_text(read, text):
    assert read("a.txt", text) == ([text], [])


def test_what_is_no_message_is_reported(read):
    assert read("a.txt", "그냥 글", "kakaotalk") == ([], [(1, "no KakaoTalk message in this file")])
    dialogues, ((line, _),) = read("a.txt", "머리말\n[가] [14:01] 안녕", "kakaotalk")
    assert (dialogues, line) == ([(("가", "안녕"),)], 1)
    dialogues, ((line, _),) = read("a.txt", EXPORTS["ios.txt"].encode().replace(b"[", b"\xff"))
    assert (dialogues, line) == ([TURNS[::2]], 10)
