"""LaTeX → the other ways of writing a formula. Each converter is imported when it is first used."""

import importlib
import re

from unrender.errors import LatexError, UnrenderError

_DELIMITERS = {"latex": "{}", "inline": "${}$", "display": "$${}$$"}
_NAMES = {"mathml": "MathML", "omml": "OMML", "typst": "Typst", "asciimath": "AsciiMath"}
FORMATS = (*_DELIMITERS, *_NAMES)


def check_format(format: object) -> None:
    if format not in FORMATS:
        raise UnrenderError(f"format must be one of {', '.join(FORMATS)}")


def convert(latex: str, format: str) -> str:
    """Write a formula, given without `$`, in another format. Raises `UnrenderError` if that cannot be done."""
    check_format(format)
    if not isinstance(latex, str):
        raise UnrenderError(f"a formula is a string, not {type(latex).__name__}")
    if re.search(r"[\a\b\f\v]", latex):
        raise LatexError("the formula holds a control character; in JSON or in code, write each backslash twice")
    if latex.lstrip().startswith("$"):
        raise LatexError("give the formula without the $ around it")
    if format in _DELIMITERS:
        return _DELIMITERS[format].format(latex)
    return converted(latex, format)


def converted(latex: str, format: str, **options: bool) -> str:
    """Run the converter of a format that is no LaTeX, with its own options."""
    from unrender.latex.katex import shown_form

    try:
        return str(importlib.import_module(f"unrender.formats.{format}").write(shown_form(latex), **options))
    except RecursionError as error:
        raise LatexError(f"cannot convert to {_NAMES[format]}: nested too deeply") from error
    except LatexError as error:
        raise LatexError(f"cannot convert to {_NAMES[format]}: {error}") from error
