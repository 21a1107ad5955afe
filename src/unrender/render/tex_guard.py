"""Turn away, before TeX sees them, the formulas that could disturb the others in their batch."""

from unrender.latex.parser import MAX_LENGTH

# Commands that use files, define or build commands, or change state beyond their own formula.
_FORBIDDEN = frozenset(
    "\\" + name
    for name in """
    input include includeonly InputIfFileExists IfFileExists endinput openin openout read readline write
    immediate closein closeout special shipout output dump stop usepackage documentclass RequirePackage
    def gdef edef xdef let futurelet global globaldefs csname catcode makeatletter ExplSyntaxOn scantokens
    UseName ExpandArgs newcommand renewcommand providecommand DeclareRobustCommand NewDocumentCommand
    RenewDocumentCommand DeclareDocumentCommand newenvironment renewenvironment AddToHook AddToHookNext
    aftergroup afterassignment message typeout errmessage batchmode scrollmode errorstopmode nonstopmode
    interactionmode font fontdimen skewchar hyphenchar newpage clearpage uppercase lowercase F
    """.split()
)
_ENVIRONMENTS = frozenset(
    """aligned alignedat gathered split array subarray cases matrix pmatrix bmatrix Bmatrix vmatrix Vmatrix
    smallmatrix tabular picture minipage math CD tikzcd""".split()
)


def objection(tokens: list[str]) -> str | None:
    """Why TeX should not be given these tokens, or None."""
    if len(tokens) > MAX_LENGTH:
        return "Formula too long"
    depth = 0
    for index, token in enumerate(tokens):
        if token in _FORBIDDEN or token.startswith(r"\pdf"):
            return f"Forbidden command {token}"
        if token == "^" and tokens[index + 1 : index + 2] == ["^"]:
            return "Forbidden character code ^^"
        if token in (r"\begin", r"\end"):  # `\begin{name}` runs `\name`
            name = "".join(tokens[index + 1 : index + 20]).replace(" ", "").partition("}")[0]
            if name[:1] != "{" or name[1:] not in _ENVIRONMENTS:
                return "Unknown environment"
        depth += (token == "{") - (token == "}")
        if depth < 0:
            break
    return "Unbalanced braces" if depth else None
