"""Find what a model reads in the place of tokens that it lacks. A new token that begins as that one is soon learnt."""

import contextlib
from collections import Counter
from collections.abc import Collection, Iterable
from difflib import SequenceMatcher

from unrender.data.formula import Formula
from unrender.errors import UnrenderError
from unrender.pipeline.recognizer import Recognizer

_ENOUGH = 10  # votes


def look_alikes(recognizer: Recognizer, formulas: Iterable[Formula], new: Collection[str]) -> dict[str, str]:
    """Map each new token to the one that the model most often reads in its place."""
    votes: dict[str, Counter[str]] = {token: Counter() for token in new}
    for formula in formulas:
        label = formula.tokens.split()
        if any(token in votes and votes[token].total() < _ENOUGH for token in label):
            with contextlib.suppress(UnrenderError):
                read = recognizer.read(formula.picture).answer.inked
                for _, start, end, first, last in SequenceMatcher(None, label, read, autojunk=False).get_opcodes():
                    for token, other in zip(label[start:end], read[first:last], strict=False):
                        votes.get(token, Counter())[other] += 1
    return {token: counts.most_common(1)[0][0] for token, counts in votes.items() if counts}
