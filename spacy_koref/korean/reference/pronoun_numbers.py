"""The row of each pronoun in a saved ranker's weights."""

# Append only. A pronoun of the lexicon that is not here works too, but has no row of its own.
_IN_ORDER = """
he her hers herself him himself his i it its me mine my myself our ours ourselves she their
them themselves they us we you your yours yourself yourselves
걔 걔네 거기 궐녀 궐자 그 그거 그것 그것들 그곳 그네 그네들 그녀 그녀들 그년 그놈 그대
그대들 그들 그분 그분들 그이 그자 나 내 너 너네 너희 너희들 네 니 니들 당신 당신들 댁
본인 소생 소인 스스로 얘 얘네 여기 여러분 우리 우리네 우리들 이 이거 이것 이것들 이곳
이년 이놈 이들 이분 이자 임자 자기 자기네 자기들 자기자신 자네 자네들 자신 자신들 쟤 저
저거 저것 저곳 저기 저년 저놈 저들 저분 저희 저희들 제 짐
"""
PRONOUN_NUMBERS = {word: number for number, word in enumerate(_IN_ORDER.split(), 1)}
