"""Read one scaled image: a first pass, and then the fallbacks for doubt and for rows that were left unread."""

from collections.abc import Iterator
from dataclasses import replace

from unrender.decoding.comparison import is_preferred
from unrender.decoding.forced_rows import force_rows
from unrender.errors import TooLongError
from unrender.latex.tokens import MAX_TOKENS
from unrender.pipeline.attempt import Attempt, Context
from unrender.pipeline.budget import LIMIT, OverBudgetError
from unrender.pipeline.decode import decode, most_tokens
from unrender.pipeline.loop import Fallback, improve, is_likelier
from unrender.pipeline.rescale import enlarged, zoomed
from unrender.pipeline.split_rows import find_row_gap, join_rows
from unrender.preprocess.ops import trimmed

_WORTH_RETRYING = 0.7  # above it, a second size seldom finds a likelier answer that is right
_LONGEST_PART_TO_RETRY = 200  # tokens; the budget must last for the other parts
_MOST_CELLS_AT_ONCE = 1400  # about the 400 tokens that training goes up to
_MOST_CUTS = 6  # one within another
_EARLY = LIMIT / 2  # later, searching again could starve the rows still to be read, or a cleaner image
_LEGIBLE = -0.25  # the mean log-probability of a part's tokens; half a line of text has less


def read_scaled(context: Context, start: Attempt) -> Attempt:
    """Read an attempt's scaled image as well as can be. A large one is split at once."""
    assert start.scaled
    if context.backend.capabilities.takes_fallbacks and start.scaled.cells > _MOST_CELLS_AT_ONCE:
        for whole in _split_rows(context, replace(start, stage=SPLIT_ROWS.name)):
            return context.record(whole)
    return improve(context, context.record(decode(context, start)), DECODING_FALLBACKS)


def _has_failed(best: Attempt) -> bool:
    """Whether it failed in a way that another search could mend."""
    return best.error is not None and not isinstance(best.error, TooLongError)


def _is_unsure(best: Attempt) -> bool:
    if not best.answer:
        return _has_failed(best)
    is_long_part = best.depth > 0 and len(best.answer.tokens) > _LONGEST_PART_TO_RETRY
    return best.answer.probability < _WORTH_RETRYING and not is_long_part


def _retry_larger(context: Context, best: Attempt) -> Iterator[Attempt]:
    assert best.scaled
    if context.backend.capabilities.estimates_scale:
        larger = replace(best, scaled=enlarged(context.backend, context.budget, best.scaled))
        yield decode(context, larger, 2 * len(best.answer.tokens) + 20 if best.answer else MAX_TOKENS)


def _is_preferred(new: Attempt, best: Attempt) -> bool:
    return is_preferred(new.greedy, best.greedy) if new.greedy and best.greedy else is_likelier(new, best)


def _has_unread_ink(best: Attempt) -> bool:
    return bool(best.answer.unread) if best.answer else _has_failed(best)


def _split_rows(context: Context, best: Attempt) -> Iterator[Attempt]:
    """Cut between two rows, and read each side. Yields their joined answer, or that they are too long."""
    scaled, answers, parts = best.scaled, [], []
    assert scaled
    if best.depth >= _MOST_CUTS or not (row := find_row_gap(scaled, best.answer)):
        return
    for pixels in (scaled.pixels[:row], scaled.pixels[row:]):
        side = zoomed(context.budget, trimmed(pixels), scaled.zoom, scaled.scale)
        part = read_scaled(context, Attempt(best.stage, best.crop, side, depth=best.depth + 1))
        if isinstance(part.error, TooLongError) and not (best.answer and isinstance(part.error, OverBudgetError)):
            yield replace(best, answer=None, greedy=None, error=part.error)
        if not part.answer or (best.answer and part.answer.mean_score < _LEGIBLE):
            return
        answers.append(part.answer)
        parts.append(part)
    upper, lower = answers
    if len(upper.tokens) + len(lower.tokens) > MAX_TOKENS:
        error = TooLongError(f"the formula has more than {MAX_TOKENS:,} tokens; read it in parts")
        yield replace(best, answer=None, greedy=None, error=error)
    elif answer := join_rows(upper, lower, context.backend.grammar):
        yield replace(best, answer=answer, greedy=None, error=None, parts=tuple(parts))


def _is_legible_in_part(best: Attempt) -> bool:
    return bool(best.answer and best.answer.unread and best.answer.mean_score > _LEGIBLE)


def _force_rows(context: Context, best: Attempt) -> Iterator[Attempt]:
    scaled = best.scaled
    if best.greedy and scaled and scaled.encoded:
        answer = force_rows(context.backend, scaled.encoded, most_tokens(scaled), best.greedy)
        yield from [replace(best, answer=answer, greedy=None)] if answer else []


def _reads_more(new: Attempt, best: Attempt) -> bool:
    """These fallbacks yield only what accounts for more ink, which counts for more than a likelier fragment."""
    return True


RETRY_LARGER = Fallback("retry_larger", _is_unsure, _retry_larger, _is_preferred, _EARLY)
SPLIT_ROWS = Fallback("split_rows", _has_unread_ink, _split_rows, _reads_more)
FORCE_ROWS = Fallback("force_rows", _is_legible_in_part, _force_rows, _reads_more, _EARLY)
DECODING_FALLBACKS = (RETRY_LARGER, SPLIT_ROWS, FORCE_ROWS)
