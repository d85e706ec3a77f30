"""What KakaoTalk writes into an export of a chat: messages, dates, notices and placeholders."""

import re

_TIME = r"(?:오[전후]\s)?\d{1,2}:\d\d(?::\d\d)?"
_DATE = r"\d{4}(?:년|\.) ?\d{1,2}(?:월|\.) ?\d{1,2}(?:일|\.)"
_STAMP = f"{_DATE} {_TIME}"
_DAY = f"{_DATE} .요일"

# Each gives a speaker and the first line of their message. Android and iOS differ in dates alone.
WINDOWS = re.compile(rf"\[(.{{1,100}}?)\] \[{_TIME}\](?: |$)(.*)")
PHONE = re.compile(rf"{_STAMP}, (.{{1,100}}?) :(?: |$)(.*)")
MAC_COLUMNS = ("Date", "User", "Message")

_SAVED = re.compile(rf"저장한 날짜 ?: ?\d{{4}}.{{4,12}} {_TIME}")
_EVENT = (
    r".{1,500}님[이을] (?:들어왔|나갔|초대했|초대하였|내보냈)습니다\."
    r"|.{1,100}님이 부방장(?:이 되었|에서 해제되었)습니다\."
    r"|방장이 .{1,200}님으로 변경되었습니다\."
)
_FROM_THE_APP = (
    r"(?:채팅방 )?관리자가 메시지를 가렸습니다\.|메시지가 삭제되었습니다\.|삭제된 메시지입니다\."
    r"|운영정책을 위반한 메시지로 .*|불법촬영물 ?등 식별 .*"
)
_NOTICE = re.compile(
    rf"(?:{_EVENT})(?: ?(?:{_FROM_THE_APP}))?|{_FROM_THE_APP}|-+ ?{_DAY} ?-+|{_SAVED.pattern}"
)
_PHONE_NOTICE = re.compile(rf"{_STAMP}(?:[,:] .*)?|{_DAY}")
_PLACEHOLDER = re.compile(
    r"사진(?: \d+장)?|동영상|음성메시지|\(?이모티콘\)?|<(?:사진|동영상) 읽지 않음>"
    rf"|파일: .+\.\w{{2,5}}|{_FROM_THE_APP}"
)


def is_export(lines: list[str]) -> bool:
    """Whether a text's first filled lines are an export's, or a run of messages cut from one."""
    if not (first := next((line for line in lines if not is_notice(line, PHONE)), None)):
        return False
    if any(map(is_header_end, lines[:4])):
        return any(map(layout_of, lines))
    # With a 24-hour clock, a line of a log looks the same.
    return bool(layout_of(first) and re.search(r"오[전후]\s\d", first))


def is_header_end(line: str) -> bool:
    return bool(_SAVED.fullmatch(line))


def layout_of(line: str) -> re.Pattern[str] | None:
    """The pattern by which the line opens a message, if it does."""
    return next((layout for layout in (WINDOWS, PHONE) if layout.match(line)), None)


def is_notice(line: str, layout: re.Pattern[str]) -> bool:
    """Whether a line of a text export is a date or a notice."""
    if layout_of(line):
        return False
    line = " ".join(line.split())
    return bool(_NOTICE.fullmatch(line) or (layout is PHONE and _PHONE_NOTICE.fullmatch(line)))


def is_said(speaker: str, message: str) -> bool:
    """Whether a person typed the message. The Mac files a notice under whoever caused it."""
    speaker, message = " ".join(speaker.split()), " ".join(message.split())
    is_event = message.startswith(f"{speaker}님") and _NOTICE.fullmatch(message)
    return bool(speaker and message) and not (is_event or _PLACEHOLDER.fullmatch(message))
