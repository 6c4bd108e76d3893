import lemminflect
import pytest

from patentmt.text.english import TOKEN
from patentmt.text.inflection import is_name, plural, singular, wording
from patentmt.text.wordforms import lemmas_of


def test_lemmas_are_lemminflects(root):
    words = set(TOKEN.findall((root / "README.md").read_text(encoding="utf-8").lower())) | {"anti", "anti-virus", "all"}
    assert {word: lemmas_of(word) for word in words} == {word: lemminflect.getAllLemmas(word) for word in words}


@pytest.mark.parametrize(
    ("one", "many"),
    [("aneurysm", "aneurysms"), ("albumin", "albumins"), ("can", "cans"), ("leaf", "leaves"), ("aircraft", "aircraft")],
)
def test_plurals(one, many):
    assert plural(one) == many


def test_an_acronym_is_no_plural():
    assert list(map(singular, ["GPS", "CMOS", "ABS", "LEDs", "BEARINGS"])) == ["GPS", "CMOS", "ABS", "LED", "BEARING"]
    assert wording("MICROSWITCHES") == wording("microswitch")


def test_names():
    assert all(map(is_name, ["United States", "Kyoto", "Yamashiro Province"]))
    assert not any(map(is_name, ["Bearings", "Hall sensors", "Axes of Rotation"]))
