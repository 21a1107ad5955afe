"""Which of a page's glyphs bear their true names. A name is only a claim about a shape, and the pixels decide it.

A shape is confirmed once the network, by itself, has read it as it is named. It is refuted if, before that, the network
is sure of a symbol that it would not take the named one for. The name of any other still mends the network's reading.
"""

import math
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from difflib import SequenceMatcher

from unrender.decoding.hypothesis import Answer
from unrender.document.recognition.glyphs.names import is_known_font
from unrender.document.recognition.glyphs.signs import Shape, Sign
from unrender.inputs.page import RULE, UNKNOWN
from unrender.latex import symbols
from unrender.latex.skeleton import skeleton
from unrender.latex.tokens import COMMANDS, has_glyph, symbol_of

# The probability with which the network must have seen another symbol, for a name to be refuted:
_LIKELY = 0.3  # the same letter in a special alphabet, which only the name of a font that we know can rule out
_SURE = 0.9  # a symbol that looks nothing like the named one
_CERTAIN = 0.99  # one that looks like it, or that letter in a font that we know
_NEVER = math.inf  # another cut of the same sign, or another weight or slant
_SPECIAL = (r"\mathcal", r"\mathfrak", r"\mathbb")
_VARIANTS = ("θϑ φϕ ρϱ σς πϖ κϰ ⋅.•∘◦ ≤⩽≦ ≥⩾≧ ⪯≼ ⪰≽ ∗⋆ Δ△ ∇▽ ∪⋃ ∩⋂ Σ∑ Π∏ |‖ [⟦ ]⟧ ⊤⊺ -_ \u0338/").split()
_ALIKE = (
    "ε∈ϵe θϑΘ φϕ∅Φ σςζξ ωϖπw νυvu κϰkK χ×xX ψΨ ⋅.,•∘◦ ≤⩽≦⪯≼ ≥⩾≧⪰≽ <≺⟨ >≻⟩ ∼≃≈≅ ⊂⊆⊏ ⊃⊇⊐ →↦⇀ ([{⟨| )]}⟩| /|\\ "
    "Λ∧ ∪⋃⊔U ∩⋂⊓ [⌊⌈ ]⌋⌉ ⊕⊗⊙⊖ ±∓ α∝a ⊥⊤T 1lIiıιℓ|/f jȷJ 0oO∘ ρϱpP γyr ηn τtr μu βB δ∂ ∨vV cC sS5 uU wW zZ2 gq9 hℏ ′/"
).split()

_Seen = tuple[str, float]  # a key, and the network's probability for it


@dataclass(frozen=True)
class Trust:
    confirmed: set[Shape] = field(default_factory=set)
    refuted: set[Shape] = field(default_factory=set)

    def applied(self, signs: Sequence[Sign]) -> list[Sign]:
        """Take their names from the signs that are refuted."""
        return [replace(sign, latex=UNKNOWN) if sign.shape in self.refuted else sign for sign in signs]

    def vouches_for(self, signs: Sequence[Sign]) -> bool:
        return all(sign.shape in self.confirmed for sign in signs)

    def learn(self, seen: Answer, named: Sequence[str], signs: Sequence[Sign], is_ordered: bool) -> list[Sign]:
        """Compare the network's unmended answer with the tokens that the signs give, and return those that it refutes.

        Unless `named` `is_ordered` as an answer is, a symbol that both have somewhere is not in dispute.
        """
        scores = seen.scores if len(seen.scores) == len(seen.tokens) + 1 else [-math.inf] * len(seen.tokens)
        read = [
            (key, math.exp(score)) for token, score in zip(seen.tokens, scores, strict=False) for key in _keys(token)
        ]
        drawn = [key for token in named for key in _keys(token)]
        disputes = list(_disputes(read, drawn, is_ordered))
        agreed, refuted = set(dict(read)) - set(dict(disputes)), []
        for sign in signs:
            keys = _keys(sign.token)
            if sign.shape in self.confirmed or sign.latex == UNKNOWN:
                continue
            if keys and agreed.issuperset(keys):
                self.confirmed.add(sign.shape)
            elif any(key in keys and _refutes(rivals, key, sign.shape.font) for key, rivals in disputes):
                refuted.append(sign)
        self.refuted.update(sign.shape for sign in refuted)
        return refuted


def _keys(token: str) -> list[str]:
    """The keys of the glyphs that a token stands for. An accent's or a root's ends in a brace."""
    if has_glyph(token):
        return [] if token == RULE else skeleton((symbol_of(token),))
    name = COMMANDS.get(token, ("",))[0].rstrip("[")
    return [name + "{"] if name in (*symbols.ACCENTS, r"\sqrt") else []


def _disputes(read: Sequence[_Seen], drawn: Sequence[str], is_ordered: bool) -> Iterator[tuple[str, Sequence[_Seen]]]:
    """Yield each key that is drawn and was not read, with what was read in its stead."""
    keys = [key for key, _ in read]
    surplus, lacking = Counter(keys) - Counter(drawn), Counter(drawn) - Counter(keys)
    changes = [change[1:] for change in SequenceMatcher(None, keys, drawn, False).get_opcodes() if change[0] != "equal"]
    strays = [read[index] for start, end, first, last in changes if first == last for index in range(start, end)]
    for start, end, first, last in changes:
        is_paired = end - start == last - first
        for offset, key in enumerate(drawn[first:last]):
            rivals = read[start + offset : start + offset + 1] if is_paired else read[start:end] or strays
            if is_ordered and is_paired:
                yield key, rivals
            elif key in lacking:
                may_be_part = not is_paired and UNKNOWN in drawn[first:last]  # of a sign, as the arrow of ↪ is
                yield key, [rival for rival in rivals if rival[0] in surplus and not may_be_part]


def _refutes(rivals: Sequence[_Seen], named: str, font: str) -> bool:
    return bool(rivals) and all(chance > _needed(seen, named, font) for seen, chance in rivals)


def _needed(seen: str, named: str, font: str) -> float:
    if seen.endswith("{") or named.endswith("{"):  # an accent, a root, or a brace
        return _NEVER if seen[-1] == named[-1] else _SURE
    pair = {seen[-1], named[-1]}
    if seen[-1] == named[-1]:
        if seen.startswith(_SPECIAL) and not named.startswith((*_SPECIAL, r"\boldsymbol{")):
            return _CERTAIN if is_known_font(font) else _LIKELY
        return _NEVER
    if any(pair <= set(group) for group in _VARIANTS):
        return _NEVER
    return _CERTAIN if any(pair <= set(group) for group in _ALIKE) else _SURE
