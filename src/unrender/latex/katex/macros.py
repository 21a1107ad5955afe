"""Expand macros: those that a formula defines, and those of KaTeX's commands that can be said in others."""

import re
import unicodedata
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from unrender.errors import LatexError
from unrender.latex.characters import character
from unrender.latex.lexer import lex
from unrender.latex.parser import MAX_LENGTH
from unrender.latex.stream import Stream

_ALLOWANCE = 5000  # all macros together may give this many tokens, and two more for each character of the source
LITERAL = "\0"  # starts the token of a character that is text, whatever it would otherwise mean
_MAX_MARKS = 8


class _Macro(NamedTuple):
    arity: int
    body: list[str]
    is_final: bool = False  # the body means what it did before any definition


def _macros(table: str) -> dict[str, _Macro]:
    """`name:arity=body`, or `name=body` for one without arguments."""
    found = (re.fullmatch(r"(\\[a-zA-Z]+)(?::(\d))?=(.*)", entry) for entry in table.split())
    return {match[1]: _Macro(int(match[2] or 0), lex(match[3])) for match in found if match}


_BUILT_IN = _macros(
    r"""
    \bgroup={ \egroup=} \begingroup={ \endgroup=} \newline=\\ \hdashline=\hline \lt=< \gt=> \lparen=( \rparen=)
    \noexpand= \long= \sixptsize= \DOTSI= \DOTSB= \DOTSX= \message:1= \errmessage:1= \show:1= \tmspace:3=\mskip#1#2
    \TextOrMath:2=#2 \mathchoice:4={#1} \vcenter:1={#1} \raisebox:2=\text{#2} \mathsfit=\mathsf
    \mathllap:1={#1} \mathrlap:1={#1} \mathclap:1={#1} \llap=\textrm \rlap=\textrm \clap=\textrm
    \fbox:1=\boxed{\text{#1}} \colorbox:2=\boxed{\text{#2}} \fcolorbox:3=\boxed{\text{#3}}
    \underbar:1=\underline{\text{#1}} \angln=\angl{n} \pod:1=\quad(#1) \smallint={\textstyle\int}
    \bra:1={\langle{#1}|} \ket:1={|{#1}\rangle} \braket:1={\langle{#1}\rangle}
    \Bra:1=\left\langle#1\right| \Ket:1=\left|#1\right\rangle \Braket:1=\left\langle#1\right\rangle
    \set:1=\{#1\} \Set:1=\left\{#1\right\}
    \argmin=\operatorname*{arg\,min} \argmax=\operatorname*{arg\,max} \plim=\operatorname*{plim}
    \injlim=\operatorname*{inj\,lim} \projlim=\operatorname*{proj\,lim}
    \varlimsup=\operatorname*{\overline{lim}} \varliminf=\operatorname*{\underline{lim}}
    \coloneq=\mathrel{:-} \Coloneq=\mathrel{::-} \eqcolon=\mathrel{-:} \Eqcolon=\mathrel{-::} \ordinarycolon=:
    \And=\mathbin\& \sdot=\cdot \dotsx=\ldots \mathellipsis=\ldots \varvdots=\vdots
    \mapsfrom=↤ \textregistered=® \textcopyright=©
    \TeX=\textrm{TeX} \LaTeX=\textrm{LaTeX} \KaTeX=\textrm{KaTeX}
    \i=ı \j=ȷ \ss=ß \ae=æ \oe=œ \o=ø \AE=Æ \OE=Œ \O=Ø \aa=å \AA=Å \textdagger=† \textdaggerdbl=‡ \textbardbl=‖
    \textellipsis=… \textendash=– \textemdash=— \textquoteleft=‘ \textquoteright=’ \textquotedblleft=“
    \textquotedblright=” \textdegree=° \textsterling=£ \textdollar=\$ \textunderscore=\_ \textbraceleft=\{
    \textbraceright=\} \textless=< \textgreater=> \textbar=| \textasciitilde=\char126 \textbackslash=\char92
    \textasciicircum=\char94
    """
    + " ".join(rf"\{name}=\operatorname{{{name}}}" for name in "arctg arcctg ch cosec cotg ctg cth sh tg th".split())
)
# What the bars in these commands' arguments become, and how many of them do.
_BARS = {r"\Braket": ([r"\middle", "|"], MAX_LENGTH), r"\Set": ([r"\middle", "|"], 1), r"\set": ([r"\mid"], 1)}
_TEXT_ACCENTS = {
    "\\" + name: chr(0x300 + offset)
    for name, offset in zip("`'^~=u.\"rHvc", (0, 1, 2, 3, 4, 6, 7, 8, 10, 11, 12, 0x27), strict=True)
}
_DEFINITIONS = r"\def \edef \gdef \xdef \let \newcommand \renewcommand \providecommand".split()
_VERB = re.compile(r"\\verb\*?([ -@\[-`{-~])(.*?)\1|\\.")
_SYNTAX = frozenset(["", " ", *"{}[]$&^_~'"])


def expand(source: str) -> list[str]:
    """The tokens of `source`, without macros. A letter and its accents are one token."""
    return _Expander(lex(_VERB.sub(_verbatim, source)), _ALLOWANCE + 2 * len(source)).run()


def _verbatim(found: re.Match[str]) -> str:
    return r"\texttt{" + "".join(rf"\char{ord(letter)} " for letter in found[2]) + "}" if found[1] else found[0]


class _Expander:
    def __init__(self, tokens: list[str], room: int) -> None:
        self.stream = Stream([_checked(token) for token in tokens if not _is_invisible(token)])
        self.room = room
        self.macros: dict[str, _Macro | None] = dict(_BUILT_IN)
        self.hidden: list[dict[str, _Macro | None]] = [{}]  # for each open group, what its definitions replaced

    def run(self) -> list[str]:
        tokens: list[str] = []
        while token := self.stream.next_raw():
            if macro := self.macros.get(token):
                body = self.applied(token, macro)
                if macro.is_final:
                    tokens += body
                else:
                    self.stream.push(body)
            elif token in _DEFINITIONS or token == r"\global":
                self.define(self.stream.next() if token == r"\global" else token, token in (r"\global", r"\gdef"))
            elif token in _TEXT_ACCENTS:
                self.accent(token)
            elif token == r"\char":
                tokens.append(LITERAL + self.numbered_character())
            elif unicodedata.category(token[0]).startswith("M"):
                tokens.append(_accented(tokens.pop() if tokens and tokens[-1] not in _SYNTAX else "◌", token))
            else:
                self.track_groups(token)
                tokens.append(token)
        return tokens

    def spend(self, count: int) -> None:
        self.room -= count + 1
        if self.room < 0:
            raise LatexError("its macros give too many tokens")

    def accent(self, command: str) -> None:
        """Put the combining mark after the argument's first letter. Without one, the accent stands alone."""
        if not (argument := self.stream.argument()):
            self.stream.push([LITERAL + command[1]])
            return
        first, *rest = argument
        self.spend(len(rest))
        self.stream.push([{r"\i": "i", r"\j": "j"}.get(first, first), _TEXT_ACCENTS[command], *rest])

    def applied(self, name: str, macro: _Macro) -> list[str]:
        arguments = [self.stream.argument() for _ in range(macro.arity)]
        if name in _BARS and macro is _BUILT_IN[name]:
            arguments = [list(_with_bars(arguments[0], *_BARS[name]))]
        body = list(islice(_substituted(macro.body, arguments), self.room))
        self.spend(max(len(body), len(macro.body)))
        return body

    def define(self, command: str, is_global: bool) -> None:
        stream = self.stream
        stream.accept("*")
        name = stream.word()
        if command == r"\let":
            stream.accept("=")
            meaning = stream.next()
            macro = self.macros.get(meaning) or _Macro(0, [meaning], is_final=True)
        else:
            if command.endswith("command"):
                arity = "".join(stream.until("]")) if stream.accept("[") else "0"
            else:
                arity = "0"
                while stream.accept("#"):
                    arity = stream.next()
            if command not in _DEFINITIONS or not re.fullmatch("[0-9]", arity) or stream.peek() != "{":
                raise LatexError(f"unsupported: this form of {command}")
            macro = _Macro(int(arity), stream.argument())
        if not is_global:
            self.hidden[-1].setdefault(name, self.macros.get(name))
        if command != r"\providecommand" or not self.macros.get(name):
            self.macros[name] = macro

    def track_groups(self, token: str) -> None:
        if token == "{":
            self.hidden.append({})
        elif token == "}" and len(self.hidden) > 1:
            self.macros |= self.hidden.pop()

    def numbered_character(self) -> str:
        """What follows `\\char`: a character after a backquote, or a code in one of three bases."""
        stream = self.stream
        if stream.accept("`"):
            return stream.next()[-1:]
        base, code = 16 if stream.accept('"') else 8 if stream.accept("'") else 10, ""
        while len(code) < 8 and stream.peek_raw() in tuple("0123456789ABCDEF"[:base]):
            code += stream.next_raw()
        if stream.peek_raw() == " ":
            stream.next_raw()
        if not code or int(code, base) > 0x10FFFF:
            raise LatexError(r"\char needs the code of a character")
        return _checked(chr(int(code, base)))


def _is_invisible(token: str) -> bool:
    return unicodedata.category(token[0]) == "Cf" or "\ufe00" <= token <= "\ufe0f"


def _checked(token: str) -> str:
    if unicodedata.category(token[-1]) in ("Cc", "Cs") or token[-1] in "\ufffe\uffff":
        raise LatexError(f"unsupported: the character U+{ord(token[-1]):04X}")
    return token


def _accented(base: str, mark: str) -> str:
    text = unicodedata.normalize("NFC", character(base) + mark)
    if len(text) > _MAX_MARKS:
        raise LatexError("too many accents on one letter")
    return text


def _substituted(body: list[str], arguments: list[list[str]]) -> Iterator[str]:
    numbers = {str(number): argument for number, argument in enumerate(arguments, 1)} | {"#": ["#"]}
    tokens = iter(body)
    for token in tokens:
        if token == "#":
            following = next(tokens, "#")
            yield from numbers.get(following, ["#", following])
        else:
            yield token


def _with_bars(tokens: list[str], bar: list[str], most: int) -> Iterator[str]:
    depth, previous = 0, ""
    for token in tokens:
        depth += (token in ("{", r"\left")) - (token in ("}", r"\right"))
        if token == "|" and not depth and most and not re.match(r"\\(right|middle|[bB]ig)", previous):
            most -= 1
            yield from bar
        else:
            yield token
        previous = token
