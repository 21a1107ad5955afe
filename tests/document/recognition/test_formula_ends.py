import pytest

from unrender.document.recognition.formula_ends import Item, widened

EM = 10


def widen(*parts, gap=3):
    """Lay out words and lists of tokens, and return the first and last index of each formula that grew."""
    step = 20 + gap
    items = [
        Item(step * index, step * index + 20, *((own, (), 0.1) if isinstance(own, str) else ("", own)))
        for index, own in enumerate(parts)
    ]
    return [(left // step, right // step) for left, right in widened(items, EM)]


@pytest.mark.parametrize(
    ("parts", "wanted"),
    [
        (("then", "log", ["n"], "is"), [(1, 2)]),
        ((["n", "="], "1,", "and"), [(0, 1)]),
        ((["f", "(", "x"], "or", ["y", ")"], "is"), [(0, 2)]),
        ((["x", r"\equiv", "1"], "(mod", "7).", "So"), [(0, 2)]),
        ((["a", ",", r"\ldots"], ",", ["z"]), [(0, 2)]),
        (("let", "k", "be", "a", "number"), [(1, 1)]),
        ((["D", "(", "4"], ",", "10,", "1,", "11,", "6)", "is"), [(0, 5)]),
        (("in", "[", ["0", ",", "1"], "]", [r"\ni", "f"]), [(1, 4)]),
        ((["x"], "and", ["y"]), []),
        (("(see", ["x"], "above)"), []),
        (("(i.e.,", ["x", ")"], "holds"), []),
        ((["V", "="], "set", "of"), []),
        ((["f", "("], "is", "never", "closed", "here", "either)"), []),
    ],
)
def test_a_formula_takes_in_what_its_syntax_needs_and_no_more(parts, wanted):
    assert widen(*parts) == wanted


def test_a_word_between_quads_joins_two_formulas_unless_all_the_spaces_are_wide():
    items = [Item(0, 20, "so"), Item(23, 40, "that"), Item(43, 60, tokens=["a"]), Item(70, 80, "for")]
    assert widened([*items, Item(83, 99, tokens=["n"])], EM) == [(43, 99)]
    assert widen("so", "that", ["a"], "for", ["n"], gap=10) == []


def test_a_name_belongs_to_a_bracket_only_if_it_touches_it():
    assert widen("Coh", ["(", "X", ")"], gap=1) == [(0, 1)]
    assert widen("holds", ["(", "X", ")"]) == []
