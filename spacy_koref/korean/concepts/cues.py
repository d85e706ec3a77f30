"""Morphemes that signal a concept which they do not spell."""

# A tag stands for all its morphemes.
CUES = {
    concept: frozenset(cues.split())
    for concept, cues in {
        "and": "JC SP 및 그리고 또 또한 고 며 으며 면서 으면서 자 이자 와 과",
        "or": "나 이나 거나 또는 혹은 든지 든가",
        "contrast-01": "지만 그러나 하지만 그런데 나 으나 는데 은데 ᆫ데 반면 그렇지만 다만",
        "cause-01": "때문 의하 인하 따라서 그래서 원인 탓 덕분 이유 므로 으므로",
        "include-91": "중 가운데 일종 하나 포함 속하 비롯",
        "instead-of-91": "대신 아니",
        "have-degree-91": "가장 보다 더 제일 최고 최대 만큼",
        "rate-entity-91": "당 마다 매년 매일",
        "date-interval": "부터 에서부터 ~ ∼ - 까지",
        "amr-unknown": "무엇 뭐 어디 누구 언제 몇 얼마 왜 어느 어떤 무슨 어떻",
        "percentage-entity": "% 퍼센트",
        "가능-01": "수",
        "obligate-01": "어야 아야 여야 어야만",
        "이후": "후 뒤 부터",
        "이전": "전 까지 앞서",
        "-": "않 없 없이 못 못하 안 아니 말 모르 불 비 무 미",
        "imperative": "세요 으세요 어라 라 으라 십시오 ᆸ시오 어요",
    }.items()
}
