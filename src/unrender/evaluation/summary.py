"""From each label's outcome to the figures of a whole set."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any

from sacrebleu.metrics.bleu import BLEU

from unrender.errors import UnrenderError
from unrender.evaluation.scores import BROKEN, EMPTY, Outcome
from unrender.metrics.litter import is_littered

Summary = dict[str, Any]
HIGH_CONFIDENCE = 0.9
_BINS = 10


def summarise(outcomes: Sequence[Outcome]) -> Summary:
    """Count and average the outcomes. Same is of the labels that KaTeX accepts, and Exact of those that TeX does."""
    by_tex = [outcome for outcome in outcomes if not outcome.skipped]
    by_katex = [outcome for outcome in outcomes if outcome.same is not None]
    answers = [outcome.answer.latex or "" for outcome in outcomes if outcome.counts]
    if not answers:
        raise UnrenderError("no label can be scored: each is empty or does not compile")
    summary: Summary = {
        "labels": len(outcomes),
        "empty_labels": sum(outcome.skipped == EMPTY for outcome in outcomes),
        "broken_labels": sum(outcome.skipped == BROKEN for outcome in outcomes),
        "scored": len(by_tex),
        "unanswered": answers.count(""),
        "littered": _percent(sum(map(is_littered, answers)), len(answers)),
    }
    if by_tex:
        summary |= _tex_measures(by_tex)
    if by_katex:
        summary |= {"same": _share(by_katex, "same"), "same_scored": len(by_katex)}
    if rated := [(o.answer.confidence, bool(o.same)) for o in by_katex if o.answer.confidence is not None]:
        summary["same_calibration_error"] = round(calibration_error(rated), 4)
    for key, scored, measure in (("groups", by_tex, "exact"), ("same_groups", by_katex, "same")):
        if any(outcome.groups or outcome.answer.confidence is not None for outcome in scored):
            summary[key] = _groups(scored, measure)
    return summary


def _tex_measures(scored: Sequence[Outcome]) -> Summary:
    labels, answers = zip(*(outcome.tokens for outcome in scored), strict=True)
    found = {name: _share(scored, name) for name in ("match", "match_ws", "exact", "compiles")}
    found["bleu"] = round(BLEU(tokenize="none", force=True).corpus_score(answers, [labels]).score, 2)
    if rated := [(o.answer.confidence, o.exact) for o in scored if o.answer.confidence is not None]:
        found["calibration_error"] = round(calibration_error(rated), 4)
    return found


def _groups(scored: Sequence[Outcome], measure: str) -> Summary:
    """Each group's share of the labels, and its score."""
    groups = defaultdict(list)
    for outcome in scored:
        names = [f"confidence above {HIGH_CONFIDENCE}"] * ((outcome.answer.confidence or 0) > HIGH_CONFIDENCE)
        for name in (*names, *["verified"] * bool(outcome.answer.verified), *outcome.groups):
            groups[name].append(outcome)
    return {
        name: {"share": _percent(len(group), len(scored)), measure: _share(group, measure)}
        for name, group in sorted(groups.items())
    }


def calibration_error(rated: Sequence[tuple[float, bool]]) -> float:
    """The mean gap between confidence and the share that is right, over bins of confidence of equal width."""
    gaps = [0.0] * _BINS
    for confidence, is_right in rated:
        gaps[min(int(confidence * _BINS), _BINS - 1)] += confidence - is_right
    return sum(map(abs, gaps)) / len(rated)


def _share(outcomes: Sequence[Outcome], measure: str) -> float:
    return _percent(sum(getattr(outcome, measure) for outcome in outcomes), len(outcomes))


def _percent(part: int, whole: int) -> float:
    return round(100 * part / whole, 2)
