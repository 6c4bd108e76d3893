"""Normal forms, for matching only: output is always cut from the original text."""

import re
import unicodedata
from functools import lru_cache

_NARROW = {code: code - 0xFEE0 for code in range(0xFF01, 0xFF5F)} | {0x3000: 0x20}
_WIDE = re.compile("[！-～\u3000]")
_NEEDS_COMPOSING = re.compile("[｡-ﾟ]+|.[\u3099\u309a]")
_LATE_LONG_VOWEL = re.compile("(?<=[ァ-ヶー]{2}[ァ-ヶ])ー")

KANJI = re.compile("[㐀-䶿一-鿿]")
JAPANESE = re.compile("[々〆ぁ-ゖァ-ヺ㐀-䶿一-鿿豈-﫿ｦ-ﾝ\U00020000-\U0003134f]")


def narrow(text: str) -> str:
    """Full-width letters, digits and signs as ASCII. Offsets stay as they are."""
    return text.translate(_NARROW) if _WIDE.search(text) else text


def fold_width(text: str) -> str:
    """One width for every character. Unlike NFKC, it leaves 10², ① and ㎡ as they are."""
    return _NEEDS_COMPOSING.sub(lambda match: unicodedata.normalize("NFKC", match[0]), narrow(text))


def term_key(text: str) -> str:
    """What the spellings of one Japanese term share: センサ, センサー and ｾﾝｻｰ have one key.

    A long vowel counts in a word's first three kana, where it tells ビール from ビル.
    """
    return (_remembered_key if len(text) < 40 else _key)(text)  # whole documents come here too


def _key(text: str) -> str:
    return _LATE_LONG_VOWEL.sub("", fold_width(text).replace("・", "").replace(" ", "")).lower()


_remembered_key = lru_cache(maxsize=1 << 16)(_key)
