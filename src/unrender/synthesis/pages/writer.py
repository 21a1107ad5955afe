"""Write prose and formulas as TeX that labels them."""

import random
import re
import unicodedata
from collections.abc import Iterable

from unrender.document.ink.pieces import Kind
from unrender.latex.lexer import lex
from unrender.synthesis.pages.marks import Marker, Trait, marker, pen
from unrender.synthesis.pages.passages import CHINESE, Passages, Role, Span
from unrender.synthesis.pages.styles import Style

_ESCAPES = str.maketrans(
    {"%": r"\%", "&": r"\&", "~": " ", "–": "--", "—": "---", "’": "'", "‘": "`", "“": "``", "”": "''", '"': "''"}
)
_FULL_WIDTH = str.maketrans(",.:;", "，。：；")
_ROWS = re.compile(r"\\begin\{(aligned|split|gathered)\}(.*)\\end\{\1\}\s*([.,;]?)")
_WORDY = re.compile(
    r"\\(text|mbox|operatorname|mathrm|rm\b|[pb]?mod|det|dim|ker|deg|max|min|lim|log|exp|sup|begin\{[^a])"
)
_COMMAND = r"\\(?:text|math|operator|begin|end|mbox)\w*\*?(?:\{[^{}]*\})+|\\[A-Za-z]+"  # with the words that it holds
_LETTER = re.compile(rf"{_COMMAND}|(?<![A-Za-z])([A-Za-z])(?![A-Za-z])")
_RARE_SYMBOLS = (
    r"\Gamma \Delta \Theta \Lambda \Xi \Pi \Sigma \Upsilon \Phi \Psi \Omega \alpha \iota \kappa \nu \xi \upsilon \chi "
    r"\omega \ell \mathscr{L} \mathcal{L} \mathfrak{L} \mathbb{L} \mathbf{L} \mathsf{L} \mathfrak{g} \mathbf{v} a a"
).split()
_OPERATORS = (
    "sin cos tan sec cot log ln exp det dim ker deg min max sup inf lim gcd tr Tr rank diag id Id Hom End Aut Ext Spec "
    "Gal Im Re Var Cov Pr supp span div curl sgn ord vol dist GL SL SO Sym Pic char conv argmin"
).split()
# Prose that could be taken for maths. N is a digit, L a capital, and W and w are words.
_LOOK_ALIKES = (
    "i.e.,|e.g.|cf.|(i)|(ii)|(iv)|(a)|(b)|a|a|A|I|--|ND|N.N|NN%|NN.N%|N,NNN|NN--NN|NN-NN|N/NN|NN:NN|NNN km|NNth|p. NN"
    "|[N]|[NN]|[N, NN]|[NN, NN, NN]|[NN--NN]|[N, Theorem N.N]|[LLNN]|[WNN, Lemma N]|(N)|(NN)|(N.N)|(N.NN)|(N.N)--(N.N)"
    "|(L.N)|(LN)|Eq. (NN)|Fig. Na|Lemma N.N|Theorem L|Section N.N.N|(W, 19NN)|(W et al., 20NN; W, 20NNa, p. NN-NN)"
    "|[N,N,NN,NN]|[NN,NN--NN]|NNNNN|NNLNN,"
    "|W (20NN)|LL|LLL|(LLL)|LLLs|LLL-LL|LLNN|L. W|W's|l'w|d'w|w/w|(w)|``w''|w-w|&|\\S N|w@w.org|\\textsc{W}"
    "|---|---|--- w ---|\\textsc{W}|L. \\textsc{W},|L. L. W|z. B.|a. a. O.|II|IV|w\\textsuperscript{N})"
    "|(\\textsuperscript{N})|,,w``"
).split("|")
_NUMBERS = "({0}) ({0}) ({0}) ({1}.{0}) ({1}.{0}) ({0}a) (A.{0}) ({0}.) [{0}] ({2}) ({0}')".split()
_SOUNDS = ("aeiouäéü", "bcdfghjklmnpqrstvwz")


class Writer:
    def __init__(self, rng: random.Random, passages: Passages, style: Style, is_chinese: bool) -> None:
        self.rng, self.passages, self.style, self.is_chinese = rng, passages, style, is_chinese
        self._number = rng.choice(_NUMBERS)
        self._link_shade = rng.choice((0, 0, 0, 30, 80, 150))
        self._space = rng.choice(("", "", " "))  # between Chinese and maths
        self._oddness = rng.choice((0.1, 0.4, 0.4, 0.8))
        self._language = _other_language(rng) if rng.random() < 0.2 else {}

    def passage(self) -> list[Span]:
        spans = self.passages.sample(self.rng, self.style.formulas, self.is_chinese)
        names = self._new_names() if self.rng.random() < 0.35 else {}
        return [
            Span(role, _renamed(text, names) if role.is_maths else text.translate(self._language))
            for role, text in spans
        ]

    def _new_names(self) -> dict[str, str]:
        """Give some letters the names that look most like prose and that passages seldom have."""
        rng = self.rng
        names = {letter: rng.choice(_RARE_SYMBOLS) for letter in rng.sample("xnkitsupABCGHMSTX", 4)}
        names = {letter: name.replace("{L}", f"{{{self.look_alike('L')}}}") for letter, name in names.items()}
        for letter in rng.sample("fghpdFGHPELVDR", 5):
            word = rng.choice(_OPERATORS) if rng.random() < 0.8 else self.look_alike(rng.choice(("W", "w", "LLL")))[:4]
            names[letter] = rf"\operatorname{{{word}}}"
        return names

    def words(self, least: int, most: int) -> str:
        return " ".join(self.passages.words(self.rng, self.rng.randint(least, most)))

    def formula(self, role: Role, longest: int = 400) -> str:
        """Take a formula from the passages. Those with words in them are the hardest, and are favoured."""
        if self.rng.random() < 0.45:
            return self.passages.formula(self.rng, role, longest, _WORDY)
        latex = self.passages.formula(self.rng, role, longest)
        if "=" in latex and latex[-1].isalnum() and self.rng.random() < 0.25:
            return latex + self.rng.choice((r"\pmod{n}", r"\pmod{p}", r"\pmod{12}", r"\bmod m", r"\mod 2"))
        return _renamed(latex, self._new_names()) if self.rng.random() < 0.5 else latex

    def look_alike(self, pattern: str) -> str:
        """Fill in a pattern, as `_LOOK_ALIKES` has them."""
        fillers = {
            "N": lambda: self.rng.choice("1123456789012"),
            "L": lambda: self.rng.choice("ABCDEFGHIKLMNOPRSTUVWX"),
            "W": lambda: self.words(1, 1).title(),
            "w": lambda: self.words(1, 1).lower(),
        }
        return re.sub("N|L(?!emma)|W|w", lambda match: fillers[match[0]](), pattern)

    def prose(self, text: str, kind: Kind = Kind.PROSE, traits: Trait = Trait.NONE, shade: int = 0) -> str:
        if self.is_chinese and CHINESE.search(text):
            text = text.translate(_FULL_WIDTH).replace(" ", self._space)
        text = "".join(map(_typeable, text.translate(_ESCAPES)))
        font = r"\bfseries" * (Trait.BOLD in traits) + r"\itshape" * (Trait.ITALIC in traits)
        return rf"\leavevmode{pen(kind, traits, shade)}{{{font}{{}}{text}}}"

    def inline(self, latex: str, traits: Trait = Trait.NONE, is_tall: bool = False) -> str:
        style = r"\displaystyle " * (is_tall or self.rng.random() < self.style.tall_inline)
        start = pen(Kind.INLINE, traits & Trait.TABLE) + marker(Marker.FORMULA)
        return rf"\leavevmode{start}${style}{latex} ${marker(Marker.END)}"

    def display(self, latex: str) -> str:
        """Set a display as amsmath does, unless it is too wide."""
        start, is_numbered = pen(Kind.DISPLAY) + marker(Marker.FORMULA), self.rng.random() < self.style.numbered
        if (match := _ROWS.fullmatch(latex)) and not re.search(r"\\end\{(aligned|split|gathered)", match[2]):
            rows = [f"{pen(Kind.DISPLAY)}{marker(Marker.ROW)}{row}" for row in _rows(match[2] + match[3])]
            rows[0] = start + rows[0]
            if is_numbered and self.rng.random() < 0.5:
                name = "gather*" if match[1] == "gathered" else "align*"
                body = r"\\".join(row + self._tag() * (row is rows[-1] or self.rng.random() < 0.5) for row in rows)
            else:
                name, inner = "equation*", "gathered" if match[1] == "gathered" else "aligned"
                body = rf"\begin{{{inner}}}" + r"\\".join(rows) + rf"\end{{{inner}}}" + self._tag() * is_numbered
        else:
            name, body = "equation*", start + latex + self._tag(self.style.has_leaders) * is_numbered
        measure = rf"\setbox0\hbox{{$\displaystyle {latex}$}}\edef\Spare{{\the\dimexpr(\linewidth-\wd0)/2-3em}}"
        return rf"{measure}\IfItFits{{\begin{{{name}}}{body}\end{{{name}}}}}\ignorespaces "

    def spans(self, spans: Iterable[Span], traits: Trait = Trait.NONE) -> str:
        """Set a passage, with now and then a piece of prose that could be taken for maths."""
        parts = []
        for role, text in spans:
            if role is Role.DISPLAY:
                parts.append(self.display(text))
            elif role is Role.INLINE:
                parts.append(self.inline(text, traits))
            elif role is Role.PLAIN:
                after_display = bool(parts) and parts[-1].endswith(r"\ignorespaces ")
                text = text.lstrip(" .,") if after_display or not parts else text
                parts += [self._plain(text, traits)] * bool(text)
            else:
                parts.append(self.prose(text, traits=traits ^ (Trait.BOLD if role is Role.BOLD else Trait.ITALIC)))
        return "".join(parts)

    def _plain(self, text: str, traits: Trait) -> str:
        words, rng = text.split(" "), self.rng
        if len(words) < 6 or self.is_chinese or rng.random() > self._oddness:
            return self.prose(text, traits=traits)
        at = rng.randrange(2, min(len(words) - 2, 14))
        if rng.random() < 0.7:
            pattern = rng.choice(_LOOK_ALIKES)
            own = traits & ~Trait.ITALIC if rng.random() < 0.5 else traits
            odd = self.prose(f" {self.look_alike(pattern)}", traits=own, shade=self._link_shade)
        else:
            word, own = rng.choice(
                (
                    (f" {words[at]}", traits ^ Trait.ITALIC),
                    (f" {words[at]}", traits | Trait.BOLD),
                    (f" {spaced_out(words[at])}", traits),
                    (rf" \texttt{{{words[at]}}}", traits),
                    (rf"\textsuperscript{{{rng.randint(1, 30)}}}", traits),
                )
            )
            odd = self.prose(word, traits=own)
        return (
            self.prose(" ".join(words[:at]), traits=traits)
            + odd
            + self._plain(" ".join(["", *words[at + 1 :]]), traits)
        )

    def _tag(self, has_leaders: bool = False) -> str:
        rng = self.rng
        letter = rng.choice(("a", "b", "c", "A", "B", "I", "II", "IV", r"$\alpha$", r"$\beta$"))
        number = self._number.format(rng.randint(1, rng.choice((9, 40, 130))), rng.randint(1, 9), letter)
        number = number if rng.random() < 0.97 else r"($*$)"
        dots = (
            rf"{pen(Kind.SPECK)}\llap{{\hbox to\Spare{{\leaders\hbox to{rng.uniform(0.3, 1.4):.1f}em{{.\hss}}\hfil}}}}"
        )
        return rf"\tag*{{{dots * has_leaders}{pen(Kind.NUMBER)}{number}{pen(Kind.DISPLAY)}}}"


def spaced_out(text: str) -> str:
    """Part the letters, as German printers did for emphasis."""
    return re.sub(r"(?<=[A-Za-z])(?=[A-Za-z])", r"\\kern.18em\\relax ", text)


def _other_language(rng: random.Random) -> dict[int, int]:
    """Exchange vowels and consonants among their own, so that no word can be known by its shape."""
    return str.maketrans("".join(_SOUNDS), "".join("".join(rng.sample(own, len(own))) for own in _SOUNDS))


def _renamed(latex: str, names: dict[str, str]) -> str:
    """Replace letters that stand alone. Only one with an argument or a subscript becomes a word."""

    def rename(match: re.Match[str]) -> str:
        name = names.get(match[1])
        if not name or ("operatorname" in name and not latex.startswith(("(", "_", r"\left"), match.end())):
            return match[0]
        return f"{{{name}}}"

    return _LETTER.sub(rename, latex)


def _typeable(character: str) -> str:
    """Keep a character that pdfLaTeX can set, or else its letter without the accent."""
    if character.isascii() or character in "éèàçüöäêíóáñ" or CHINESE.match(character):
        return character
    return unicodedata.normalize("NFD", character)[0].encode("ascii", "ignore").decode()


def _rows(latex: str) -> list[str]:
    """Split at each line break that is not inside a group or an environment."""
    rows, depth = [""], 0
    for token in lex(re.sub(r"\\\\\s*\[[^\]]*\]", r"\\\\", latex)):
        depth += (token in ("{", r"\begin")) - (token in ("}", r"\end"))
        if token == r"\\" and not depth:
            rows.append("")
        else:
            rows[-1] += token + " " * (token[0] == "\\" and token[-1].isalpha())
    return [row for row in rows if row.strip()] or [""]
