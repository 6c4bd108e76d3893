"""Terms: compound and single nouns, without what a patent sets around them.

前記第１軸受１２ａ gives 軸受. Back-references, ordinals, quantities, reference signs, words of
position and verb clauses are left out.
"""

import re
from collections.abc import Iterator, Sequence

from patentmt.phrases.phrase import NounPhrase
from patentmt.text.japanese import Morpheme, analyze
from patentmt.text.kana import KATAKANA
from patentmt.text.labels import read_label
from patentmt.text.normalize import JAPANESE
from patentmt.text.signs import find_signs


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


# Never part of a term.
_OUTSIDE = _words(
    "前記 該 当該 上記 下記 前述 上述 後述 各 第 約 およそ それぞれ 同士 どうし 同志 毎 ごと "
    "以上 以下 未満 以外 以内 以降 以前 以後 自体 自身 場合 すべて 全て 互い 少なくとも 又 且つ 及 乃至"
)
# Part of a term only before its last word (側面, 前室, 等速), or as the end of a noun that MeCab keeps whole.
_TRAILING = _words(
    "間 内 外 上 下 中 前 後 時 側 等 ら たち 達 用 全体 近傍 付近 程度 あたり 当たり 当り 寄り 回り 周り まわり "
    "向け 製 済み 際 共 分 全部 両方 双方 直後 直前"
)
# No term by themselves.
_NOT_ALONE = _TRAILING | _words(
    "複数 多数 少数 単数 一対 対 一つ ひとつ 一部 一方 他方 他 所定 任意 同一 同様 記載 図 いずれ 何れ "
    "請求項 特徴 部 さ 本 個 枚 所 次 別 種々 各種 通常 一般 例 方 数 ほか"
)
_COUNTED_IN_NAMES = "次値相軸重層輪極方元価級端点段線型字面族世"  # ２次電池 and ３相モータ, but ２枚
_MEASURES = _words("質量 重量 体積 モル 原子 本 個 枚 個所 箇所")
_QUANTIFYING_PREFIXES = _words("同 本 両 他 計 お ご")
# Verbs whose stem joins clauses, where that of others (折り曲げ部, 送り量) builds a compound.
_CONNECTIVE_VERBS = _words(
    "する なる ある いる おる できる 出来る よる 伴う 基づく 基く 応じる 応ずる 従う 沿う 備える 含む 有す 有する "
    "用いる 行う 行なう 介す 介する 対す 対する 関す 関する 及ぶ 設ける 持つ もつ 除く 示す 得る 比べる かかる 係る"
)
_NUMERALS = dict(zip("一二三四五六七八九十", range(1, 11), strict=True))
_EACH = re.compile("[夫各]々")  # MeCab cuts these in two
_ORDINAL = re.compile(r"第\s?(\d{1,3}|[一二三四五六七八九十])(?![\d級族]|世代)の?")


def _is_noun(morpheme: Morpheme) -> bool:
    return morpheme.pos == "名詞" and morpheme.subpos not in (
        "代名詞",
        "接続詞的",
        "動詞非自立的",
        "特殊",
        "引用文字列",
    )


def _joins(morphemes: Sequence[Morpheme], index: int) -> bool:
    """Whether a morpheme can be part of a compound noun, where it stands."""
    this = morphemes[index]
    if this.text in _OUTSIDE or (this.subpos == "副詞可能" and this.text[0] < "ァ"):  # その後, あらかじめ
        return False
    before = morphemes[index - 1] if index else None
    after = morphemes[index + 1] if index + 1 < len(morphemes) else None
    noun_follows = after is not None and _is_noun(after) and after.subpos != "非自立" and after.text not in _OUTSIDE
    noun_precedes = before is not None and _is_noun(before) and before.text not in _OUTSIDE
    if this.pos == "名詞":
        if this.subpos == "非自立":  # こと and ため, but also the 上 of 上電極 and the 点 of 点光源
            return this.text[0] > "ヿ" and (noun_follows or noun_precedes)
        return _is_noun(this)
    if this.pos == "接頭詞":
        return this.text not in _QUANTIFYING_PREFIXES or noun_precedes
    if before and before.end == this.start and KATAKANA.fullmatch(before.text[-1] + this.text):
        return True  # the ノ of アミノ基
    if before is None or after is None:
        return noun_follows and _is_stem(this)
    if this.pos == "記号":
        return this.text in ("々", "〆") or _is_hyphen(before, this, after)
    if not _is_stem(this):
        return False
    if noun_follows:
        return before.text != "を" or after.subpos == "接尾"
    return _is_noun(before) and after.text in ("が", "を", "の", "は", "と")  # 軸受けが, 位置決めを


def _is_stem(morpheme: Morpheme) -> bool:
    return (
        morpheme.pos in ("動詞", "形容詞")
        and morpheme.subpos == "自立"
        and morpheme.text != morpheme.base
        and morpheme.base not in _CONNECTIVE_VERBS
        and not (morpheme.pos == "形容詞" and morpheme.text.endswith("く"))
    )


def _is_hyphen(before: Morpheme, this: Morpheme, after: Morpheme) -> bool:
    """The sign in A/D変換器 or Li-ion電池."""
    return this.text in ("-", "/", "‐") and all(m.text.isascii() and m.text.isalpha() for m in (before, after))


def _is_predicate(last: Morpheme, following: Morpheme | None) -> bool:
    """Whether a run of nouns is a verb (回転駆動する) or an adjective (回転可能な, 電気的に)."""
    if last.text in ("的", "可能", "自在", "不能"):
        return True
    if following is None:
        return False
    if following.base in ("する", "できる", "出来る", "させる") and following.pos == "動詞":
        return True
    if following.text in ("さ", "し") and following.pos != "名詞":
        return True
    if len(last.text) == 1 and following.subpos == "自立" and following.pos == "動詞" and following.text[0] > "ヿ":
        return True  # a verb that IPAdic lacks and cuts in two: 連/通する
    is_adjectival = "形容動詞語幹" in (last.subpos, last.detail)
    return is_adjectival and following.text in ("な", "に") and following.subpos != "格助詞"


def _trim(run: list[Morpheme]) -> list[Morpheme]:
    """A run without the quantities and words of position at its ends."""
    while run:
        last = run[-1]
        is_quantity = (last.subpos == "数" and (last.text.isascii() or len(run) == 1)) or (
            len(run) > 1 and run[-2].subpos == "数" and (last.detail == "助数詞" or last.text.isascii())
        )
        if is_quantity and not (last.detail == "助数詞" and len(run) > 2 and run[-3].subpos in ("一般", "サ変接続")):
            run = run[:-1]
            while run and run[-1].subpos == "数":
                run = run[:-1]
        elif last.text in _TRAILING and len(run) == 2 and run[0].end - run[0].start == 1 and last.text == "側":
            break  # 前側 and 一側 are words of their own
        elif last.text in _TRAILING or last.pos == "接頭詞":
            run = run[:-1]
        else:
            break
    count = 0
    while count < len(run) and run[count].text.isascii() and (run[count].subpos == "数" or len(run[count].text) == 1):
        count += 1
    if 0 < count < len(run) and run[count].text[0] not in _COUNTED_IN_NAMES:
        if run[count].detail == "助数詞" or run[count].text in _MEASURES:
            return run[count + 1 :]
        if run[0].subpos == "数" and not run[count].text.isascii():
            return run[count:]
    return run


def _runs(morphemes: Sequence[Morpheme], taken: set[int]) -> Iterator[list[Morpheme]]:
    run: list[Morpheme] = []
    for index, morpheme in enumerate(morphemes):
        joins = morpheme.start not in taken and _joins(morphemes, index)
        # White space parts Japanese words, but not the words of a Latin name.
        is_apart = run and morpheme.start > run[-1].end and not (morpheme.text + run[-1].text).isascii()
        if run and (not joins or is_apart):
            if not _is_predicate(run[-1], morpheme):
                yield run
            run = []
        if joins:
            run.append(morpheme)
    if run and not _is_predicate(run[-1], None):
        yield run


def _is_term(run: Sequence[Morpheme], text: str, *, has_sign: bool) -> bool:
    if text in _NOT_ALONE or not any(morpheme.pos == "名詞" for morpheme in run):
        return False
    if not JAPANESE.search(text):
        # Two letters are mostly a symbol or a unit, but those of ＰＣ１０ name a part.
        return sum(character.isalpha() for character in text) > 2 - has_sign and run[0].subpos != "数"
    return len(run) > 1 or run[0].subpos not in ("副詞可能", "非自立") or len(text) > 1


def find_terms(line: str, morphemes: Sequence[Morpheme] | None = None) -> list[NounPhrase]:
    morphemes = analyze(line) if morphemes is None else morphemes
    signs = {group.start: group for group in find_signs(line, morphemes)}
    ordinals = {match.end(): match for match in _ORDINAL.finditer(line)}
    label = read_label(line)
    taken = set(range(label.end if label else 0))
    taken.update(offset for group in signs.values() for offset in range(group.start, group.end))
    taken.update(offset for match in ordinals.values() for offset in range(*match.span()))
    taken.update(offset for match in _EACH.finditer(line) for offset in range(*match.span()))
    after_signs = {group.end for group in signs.values()}
    terms = []
    for whole in _runs(morphemes, taken):
        if whole[0].start in after_signs and whole[0].text in _TRAILING:
            whole = whole[1:]
        if not (run := _trim(whole)):
            continue
        start, end = run[0].start, run[-1].end
        if line[start] == "該" and not line.startswith("該当", start):  # MeCab takes it into an unknown word
            start += 1
        if _is_term(run, line[start:end], has_sign=end in signs):
            number = ordinals[start][1] if start in ordinals else None
            ordinal = None if number is None else _NUMERALS.get(number) or int(number)
            terms.append(NounPhrase(line[start:end], start, end, signs[end].labels if end in signs else (), ordinal))
    return terms
