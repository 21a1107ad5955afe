"""How many formulas normalise, and how many of those still look the same."""

import argparse
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from unrender.data.formula_lists import read_labels
from unrender.errors import LatexError
from unrender.latex.normalise import normalise
from unrender.metrics.exact import exact, layouts
from unrender.metrics.match import match
from unrender.render.raster import render
from unrender.util.process_map import map_batches


def _normalised(formula: str) -> str:
    try:
        return normalise(formula)
    except LatexError:
        return ""


def check(originals: Sequence[str]) -> list[dict[str, bool]]:
    normal = [_normalised(formula) for formula in originals]
    columns = zip(normal, layouts(originals), layouts(normal), render(originals), render(normal), strict=True)
    return [
        {
            "normalise": bool(text),
            "stable": bool(text) and normalise(text) == text,
            "comparable": bool(text and gold),
            "exact": bool(text and gold and layout and exact(gold, layout)),
            "match": bool(text) and before is not None and after is not None and match(before, after),
        }
        for text, gold, layout, before, after in columns
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("lists", nargs="+", type=Path)
    for path in parser.parse_args().lists:
        formulas = [formula for _, formula in read_labels(path) if formula]
        counts: Counter[str] = Counter()
        for checks in map_batches(check, formulas, 500, None, path.name):
            counts.update(name for name, passed in checks.items() if passed)
        print(
            f"{path.name}: {len(formulas):,} formulas, {counts['normalise'] / len(formulas):.2%} normalise, "
            f"{counts['normalise'] - counts['stable']} change when normalised again. "
            f"Of the {counts['comparable']:,} that also compile, {counts['exact'] / counts['comparable']:.2%} "
            f"are Exact and {counts['match'] / counts['comparable']:.2%} Match."
        )


if __name__ == "__main__":
    main()
