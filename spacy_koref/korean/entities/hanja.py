"""Names in Chinese characters, which the encoder has seldom met. The lists are model-written."""

import re
import unicodedata

from ..reference.lexicon import TITLES
from ..wordlist import words
from .sheet import Sheet

_PLACES = words(
    """美 中 日 北 韓 英 獨 佛 露 伊 印 濠 加 日本 中國 美國 韓國 北韓 南韓 英國 獨逸 臺灣 台灣
    印度 越南 泰國 蒙古 濠洲 蘇聯 歐洲 中東 東亞 大韓民國 朝鮮 高麗 新羅 百濟 高句麗 渤海 伽倻
    滿洲 間島 上海 北京 南京 天津 重慶 廣州 深圳 香港 西安 武漢 靑島 青島 大連 瀋陽 延邊 成都
    杭州 蘇州 洛陽 長安 山東 廣東 四川 雲南 福建 吉林 遼寧 臺北 東京 京都 大阪 奈良 神戶 橫濱
    福岡 廣島 長崎 名古屋 札幌 沖繩 福島 九州 江戶 漢陽 漢城 京城 釜山 大邱 仁川 光州 大田 蔚山
    水原 慶州 全州 淸州 春川 江陵 安東 浦項 木浦 麗水 濟州 平壤 開城 元山 咸興 京畿 江原 忠淸
    全羅 慶尙 慶南 慶北 全南 全北 忠南 忠北 嶺南 湖南 獨島 漢江 黃河 東海 西海 南海 黃海 太平洋
    大西洋 韓半島"""
)
_PLACE_ENDING = re.compile("..[市道省縣郡區邑里洞山江島州寺宮湖灣港驛]$")
_ORGANISATIONS = words("靑 檢 與 野 三星 現代車 國會 靑瓦臺 大法院 國防部 外交部 國情院")
_ORGANISATION_ENDING = re.compile(
    "..(?:大學?|學校|銀行|會社|日報|新聞|電子|建設|協會|財團|學會|病院|放送|黨)$"
)
_SURNAMES = frozenset(
    "金李朴崔鄭姜趙尹張林韓吳徐申權黃安宋柳劉洪全高文梁孫裵白許南沈盧河郭成車朱禹具閔羅陳池嚴蔡元丁曺任潘秋"
    "王毛習胡周鄧蔣曹楊"
)
_NO_NAME_ENDING = tuple("的性化法學論語史制式體者人物力用品書典")


def mark_hanja(sheet: Sheet) -> None:
    for index in [index for index, tag in enumerate(sheet.tags) if tag == "SH"]:
        entity = sheet.entity_at[index]
        # The model judges a name that goes on in Hangul (美 국무부), and a spelling in brackets.
        is_gloss = sheet.forms[index - 1] == "(" and not sheet.starts_word(index - 1)
        if is_gloss or (entity and any(_is_name_part(sheet, i) for i in range(*entity[:2]))):
            continue
        if label := _label(sheet, index):
            sheet.put(index, index + 1, label)


def _is_name_part(sheet: Sheet, index: int) -> bool:
    return (
        sheet.tags[index] not in ("SH", "SP")
        and sheet.label(index) != "PS"
        and sheet.forms[index] not in TITLES
    )


def _label(sheet: Sheet, index: int) -> str:
    word = unicodedata.normalize("NFKC", sheet.forms[index])
    if word in _SURNAMES and sheet.forms[index + 1] in TITLES and word != "韓":
        return "PS"
    if len(word) == 1 and _is_common_noun(sheet, index):
        return ""
    if word in _ORGANISATIONS or _ORGANISATION_ENDING.search(word):
        return "OG"
    if word in _PLACES or _PLACE_ENDING.search(word):
        return "LC"
    is_person = len(word) == 3 and word[0] in _SURNAMES and not word.endswith(_NO_NAME_ENDING)
    return "PS" if is_person else ""


def _is_common_noun(sheet: Sheet, index: int) -> bool:
    """3日, 한국의 美, and the 中 of 회의 中, which means "during"."""
    before, word = sheet.tags[index - 1], sheet.forms[index]
    if sheet.sentences[index - 1] != sheet.sentences[index]:
        return False
    if word in "中日" and before in ("NNG", "NNB", "XSN", "ETM", "SN", "NR"):
        return sheet.label(index - 1) != "DT" or before == "SN"
    ends_phrase = sheet.tags[index + 1].startswith(("J", "VCP", "SF")) or index + 1 == sheet.length
    return word == "美" and ends_phrase and before in ("JKG", "ETM", "XSN")
