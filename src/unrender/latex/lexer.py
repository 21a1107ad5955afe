"""Split LaTeX into the tokens that TeX itself sees."""

import re

_COMMENT = re.compile(r"(\\.)|%[^\n]*\n?", re.DOTALL)
# TeX drops the blanks after a control word, so they are matched but not captured.
_TOKEN = re.compile(r"(\\[a-zA-Z]+)\s*|(\\\s)\s*|(\\.|\S)|\s+", re.DOTALL)


def lex(source: str) -> list[str]:
    """Return commands and single characters. A run of blanks is one `" "`; comments are gone."""
    if "%" in source:
        source = _COMMENT.sub(lambda match: match[1] or "", source)
    return [word or other or ("\\ " if blank else " ") for word, blank, other in _TOKEN.findall(source)]
