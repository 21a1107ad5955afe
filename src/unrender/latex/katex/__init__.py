"""Parse a formula as KaTeX shows it, which is far more than the normal form covers. Only conversions use this."""

from unrender.latex.fonts import Font
from unrender.latex.katex.macros import expand
from unrender.latex.katex.parser import KatexParser
from unrender.latex.normalise import rewritten
from unrender.latex.parser import check_length
from unrender.latex.stream import END, Stream
from unrender.latex.tree import Row


def shown_form(source: str) -> Row:
    """The tree that the writers of other formats take. Raises `LatexError` for what is malformed or unsupported.

    It has the nodes of the normal form, with more names. A symbol's may be any character, and that of text is the
    text itself. A command may be `\\cancel`, say, or a colour as `#rrggbb`. Only an `array` has rules.
    """
    check_length(source)
    parser = KatexParser(Stream(expand(source)))
    return rewritten((*parser.closed_row(Font(), END), *parser.take_tag()))
