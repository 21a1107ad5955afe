"""Commands that are another spelling of something in the normal form."""

from unrender.latex.lexer import lex


def _pairs(table: str) -> dict[str, list[str]]:
    return {name: lex(meaning) for name, meaning in (pair.split("=", 1) for pair in table.split())}


# Expanded like macros, in maths.
SYNONYMS = _pairs(
    r"""
    \le=\leq \ge=\geq \ne=\neq \rightarrow=\to \gets=\leftarrow \owns=\ni \land=\wedge \lor=\vee \lnot=\neg
    \ast=* \vert=| \Vert=\| \lbrace=\{ \rbrace=\} \lbrack=[ \rbrack=] \slash=/ \sp=^ \sb=_
    \lvert=\mathopen| \rvert=\mathclose| \lVert=\mathopen\| \rVert=\mathclose\|
    \dag={\dagger} \ddag={\ddagger} \bigtriangleup=\mathbin\triangle \Box=\square \Diamond=\lozenge
    \leadsto=\rightsquigarrow \restriction=\upharpoonright \dasharrow=\dashrightarrow \Doteq=\doteqdot
    \lhd=\mathbin\vartriangleleft \rhd=\mathbin\vartriangleright \unlhd=\mathbin\trianglelefteq
    \unrhd=\mathbin\trianglerighteq \cdotp=\mathpunct\cdot \ldotp=\mathpunct.
    \hdots=\ldots \dotsc=\ldots \dotso=\ldots \dotsb=\cdots \dotsm=\cdots \dotsi=\!\cdots
    \iff=\;\Longleftrightarrow\; \implies=\;\Longrightarrow\; \impliedby=\;\Longleftarrow\;
    \Hat=\hat \Tilde=\tilde \Bar=\bar \Vec=\vec \Dot=\dot \Ddot=\ddot \Check=\check \Breve=\breve
    \Acute=\acute \Grave=\grave \intop=\int\limits \operatornamewithlimits=\operatorname*
    \bm=\boldsymbol \bold=\mathbf \Bbb=\mathbb \frak=\mathfrak \cr=\\ \null={} \mathstrut={} \strut={}
    \mod=\mkern18mu\mathrm{mod}\,\, \AA=\text{\AA} "=\text{"} `=\text{`}
    \llless=\lll \gggtr=\ggg \doublecup=\Cup \doublecap=\Cap \Join=\bowtie
    \aligned=\begin{aligned} \endaligned=\end{aligned}
    """
)

# Other names of a delimiter, after `\left`, `\right`, `\middle` and `\big`.
DELIMITER_SYNONYMS = {
    "<": r"\langle",
    ">": r"\rangle",
    r"\lbrace": r"\{",
    r"\rbrace": r"\}",
    r"\lbrack": "[",
    r"\rbrack": "]",
    **dict.fromkeys((r"\vert", r"\lvert", r"\rvert"), "|"),
    **dict.fromkeys((r"\Vert", r"\lVert", r"\rVert"), r"\|"),
}

# Commands that leave no mark, with the number of arguments that go with them.
INVISIBLE = {
    **dict.fromkeys(
        r"""\nonumber \notag \protect \relax \allowbreak \nobreak \displaybreak \allowdisplaybreaks \linebreak
        \centering \hfill \hfil \smallskip \medskip \bigskip \leavevmode \/ \- \* \displaylimits""".split(),
        0,
    ),
    **dict.fromkeys((r"\label", r"\tag", r"\vspace", r"\noalign"), 1),
    **dict.fromkeys((r"\addtocounter", r"\setcounter"), 2),
}

# Switches that only text obeys. In maths LaTeX warns and carries on.
TEXT_SWITCHES = frozenset(
    r"""\boldmath \unboldmath \tiny \scriptsize \footnotesize \small \normalsize \large \Large \LARGE \huge
    \Huge \normalfont \upshape \em \sl \sc""".split()
)
