"""Join the last word of a line to the first of the next."""

import re
from collections.abc import Container, Iterable

from unrender.util.text import is_full_width

_HYPHENS = ("-", "\u2010", "\u00ad")
# Words that mostly begin or end a compound, and are seldom a syllable.
_FIRST_PARTS = frozenset(
    """well self non quasi pseudo half cross ill one two three four five six seven eight nine first second third fourth
    higher lower high low long short large small left right real finite infinite closed open time so n k p""".split()
)
_LAST_PARTS = frozenset(
    """based like type free valued dimensional order known defined called dependent independent specific driven level
    scale term wise invariant preserving adjoint definite posed known time linear empty zero trivial negative""".split()
)
_BEGUN_ADDRESS, _REST_OF_ADDRESS = re.compile(r"(https?:|www\.)\S*(?<=[.:_=])$"), re.compile(r"[a-z\d]*[./][\w/]")
_WORD = re.compile(r"[^\W\d_]+(?:-[^\W\d_]+)*")
_SYLLABLE = 3  # letters; a part that is no longer may be a syllable, even if it is also a word


def vocabulary_of(words: Iterable[str]) -> set[str]:
    """The words and compounds of a page, in small letters. A word that ends in a hyphen may be only a part."""
    return {found for word in words if not word.endswith(_HYPHENS) for found in _WORD.findall(word.lower())}


def joined(before: str, after: str, vocabulary: Container[str] = ()) -> str:
    """Join the text of two lines: with a space, or by mending a broken word. A compound keeps its hyphen."""
    before, after = before.rstrip(), after.lstrip()
    if not (before and after):
        return before + after
    if not before.endswith(_HYPHENS):
        is_dash = before.endswith(("–", "—", "/")) and before[-2:-1].strip()
        is_chinese = is_full_width(before[-1]) and is_full_width(after[0])
        is_address = _BEGUN_ADDRESS.search(before) and _REST_OF_ADDRESS.match(after)
        return before + ("" if is_dash or is_chinese or is_address else " ") + after
    head, tail = before[:-1].rpartition(" ")[2], _WORD.match(after)
    if before[-2:-1].isspace() or (tail and tail[0] in ("and", "or") and (head + tail[0]).lower() not in vocabulary):
        return f"{before} {after}"  # a dash, or "left- and right-hand"
    if head[-1:].isalpha() and tail and _is_one_word(_WORD.findall(head)[-1], tail[0], vocabulary):
        return before[:-1] + after
    return f"{before[:-1]}-{after}"


def line_end(before: str, after: str, vocabulary: Container[str] = ()) -> str:
    """What the first of two lines becomes when they are joined."""
    return joined(before, after, vocabulary).removesuffix(after.lstrip())


def _is_one_word(head: str, tail: str, vocabulary: Container[str]) -> bool:
    if tail[0].isupper() and not head.isupper():
        return False
    has_hyphen = "-" in head + tail
    head, tail = head.lower().rpartition("-")[2], tail.lower().partition("-")[0]
    if head + tail in vocabulary:
        return True
    if f"{head}-{tail}" in vocabulary or len(head) < 2 or tail in _LAST_PARTS or (has_hyphen and head in vocabulary):
        return False
    return not (
        len(tail) > _SYLLABLE
        and (head in _FIRST_PARTS or (len(head) > _SYLLABLE and head in vocabulary and tail in vocabulary))
    )
