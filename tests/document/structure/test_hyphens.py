import pytest

from unrender.document.structure.hyphens import joined, vocabulary_of


@pytest.mark.parametrize(
    ("before", "after", "page", "text"),
    [
        ("a fundamen-", "tal area", "", "a fundamental area"),
        ("is well-", "posed", "", "is well-posed"),
        ("the Navier-", "Stokes flow", "", "the Navier-Stokes flow"),
        ("a 3-", "manifold", "", "a 3-manifold"),
        ("left-", "and right-hand", "", "left- and right-hand"),
        ("a vertex-", "transitive graph", "all vertex-transitive graphs", "a vertex-transitive graph"),
        ("a non-", "linear map", "the nonlinear case", "a nonlinear map"),
        ("one line", "and the next", "", "one line and the next"),
        ("pages 3–", "5", "", "pages 3–5"),
        ("一个", "集合", "", "一个集合"),
    ],
)
def test_a_broken_word_is_mended_and_a_compound_keeps_its_hyphen(before, after, page, text):
    assert joined(before, after, vocabulary_of(page.split())) == text


@pytest.mark.parametrize(("after", "space"), [("org/news for more", ""), ("It has more", " "), ("and so on", " ")])
def test_a_web_address_goes_on_without_a_space(after, space):
    assert joined("see https://www.example.", after) == f"see https://www.example.{space}{after}"
