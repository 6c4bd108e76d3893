import lemminflect
import pytest

from patentmt.text.english import TOKEN
from patentmt.text.inflection import plural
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
