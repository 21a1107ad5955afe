"""Each threshold of the page's rules has a name, beside which its unit and its reason can stand."""

import ast
from pathlib import Path

import pytest

import unrender.document

ROOT = Path(unrender.document.__file__).parent
ARITHMETIC = {0, 0.5, 1, 2, 255}  # nothing, a half or even odds, a unit, a pair, and white


def unnamed_numbers(source):
    """Those in functions. A whole number up to 4 may also be an index or a side of a box, unless it is compared."""
    for function in (node for node in ast.walk(ast.parse(source)) if isinstance(node, ast.FunctionDef)):
        compared = {id(side) for node in ast.walk(function) for side in operands(node)}
        for node in ast.walk(function):
            if isinstance(node, ast.Constant) and type(node.value) in (int, float) and node.value not in ARITHMETIC:
                is_index = type(node.value) is int and node.value <= 4 and id(node) not in compared
                yield from [(node.lineno, node.value)] * (not is_index)


def operands(node):
    if isinstance(node, ast.Compare):
        return [node.left, *node.comparators]
    return [node.left, node.right] if isinstance(node, ast.BinOp) and isinstance(node.op, ast.Mult | ast.Div) else []


@pytest.mark.parametrize(("body", "count"), [("a > 0.3 * b", 1), ("len(a) > 3", 1), ("4 * a", 1), ("a[3] / 2", 0)])
def test_what_counts_as_unnamed(body, count):
    assert len(list(unnamed_numbers(f"def f(a, b): return {body}"))) == count


def test_no_function_that_reads_a_page_has_an_unnamed_threshold():
    found = {str(path.relative_to(ROOT)): list(unnamed_numbers(path.read_text())) for path in ROOT.rglob("*.py")}
    assert {name: numbers for name, numbers in found.items() if numbers} == {}
