"""How many formulas convert to each format, and whether Typst compiles what it is given."""

import argparse
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from xml.etree import ElementTree

import typst

from unrender import UnrenderError, convert
from unrender.data.formula_lists import read_labels
from unrender.util.process_map import map_batches

FORMATS = ("mathml", "omml", "typst", "asciimath")


def typst_errors(formulas: Sequence[str]) -> list[str]:
    """Typst's complaint about each formula, or an empty string."""
    try:
        typst.compile("\n\n".join(f"$ {formula} $" for formula in formulas).encode(), ignore_system_fonts=True)
    except typst.TypstError as error:
        if len(formulas) == 1:
            return [f"Typst: {error.message}"]
        return typst_errors(formulas[: len(formulas) // 2]) + typst_errors(formulas[len(formulas) // 2 :])
    return [""] * len(formulas)


def failures(formulas: Sequence[str]) -> list[dict[str, str]]:
    """For each formula, why each format fails."""
    found: list[dict[str, str]] = [{} for _ in formulas]
    for_typst = {}
    for index, formula in enumerate(formulas):
        for format in FORMATS:
            try:
                text = convert(formula, format)
                if format == "typst":
                    for_typst[index] = text
                elif format != "asciimath":
                    ElementTree.fromstring(text)
            except (UnrenderError, ElementTree.ParseError) as error:
                found[index][format] = str(error)
    for index, complaint in zip(for_typst, typst_errors(list(for_typst.values())), strict=True):
        found[index] |= {"typst": complaint} if complaint else {}
    return found


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("lists", nargs="+", type=Path)
    parser.add_argument("--workers", type=int)
    arguments = parser.parse_args()
    for path in arguments.lists:
        formulas = [formula for _, formula in read_labels(path)]
        found = list(map_batches(failures, formulas, 100, arguments.workers, path.name))
        print(f"{path.name}: {len(formulas):,} formulas")
        for format in FORMATS:
            causes = Counter(failed[format] for failed in found if format in failed)
            by_typst = sum(count for cause, count in causes.items() if cause.startswith("Typst"))
            print(f"  {format:<10}{100 - 100 * causes.total() / len(found):6.2f}%", end="")
            print(f", of which Typst refuses {by_typst}" if format == "typst" else "", causes.most_common(2))


if __name__ == "__main__":
    main()
