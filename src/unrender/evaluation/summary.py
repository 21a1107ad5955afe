"""From each label's outcome to the figures of a whole set."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any

from sacrebleu.metrics.bleu import BLEU

from unrender.errors import UnrenderError
from unrender.evaluation.scores import BROKEN, EMPTY, Outcome

Summary = dict[str, Any]
SURE = 0.9
_BINS = 10


def summarise(outcomes: Sequence[Outcome]) -> Summary:
    scored = [outcome for outcome in outcomes if not outcome.skipped]
    if not scored:
        raise UnrenderError("no label can be scored: each is empty or does not compile")
    labels, answers = zip(*(outcome.tokens for outcome in scored), strict=True)
    summary: Summary = {
        "labels": len(outcomes),
        "empty_labels": sum(outcome.skipped == EMPTY for outcome in outcomes),
        "broken_labels": sum(outcome.skipped == BROKEN for outcome in outcomes),
        "scored": len(scored),
        "unanswered": sum(not outcome.answer.latex for outcome in scored),
        **{name: _share(scored, name) for name in ("match", "match_ws", "exact", "compiles")},
        "bleu": round(BLEU(tokenize="none", force=True).corpus_score(answers, [labels]).score, 2),
    }
    groups = defaultdict(list)
    for outcome in scored:
        names = [f"confidence above {SURE}"] * ((outcome.answer.confidence or 0) > SURE)
        for name in (*names, *["verified"] * bool(outcome.answer.verified), *outcome.groups):
            groups[name].append(outcome)
    if rated := [(o.answer.confidence, o.exact) for o in scored if o.answer.confidence is not None]:
        summary["calibration_error"] = round(calibration_error(rated), 4)
        summary["groups"] = {
            name: {"share": round(100 * len(group) / len(scored), 2), "exact": _share(group, "exact")}
            for name, group in sorted(groups.items())
        }
    return summary


def calibration_error(rated: Sequence[tuple[float, bool]]) -> float:
    """The mean gap between confidence and the share that is right, over bins of confidence of equal width."""
    gaps = [0.0] * _BINS
    for confidence, is_right in rated:
        gaps[min(int(confidence * _BINS), _BINS - 1)] += confidence - is_right
    return sum(map(abs, gaps)) / len(rated)


def _share(outcomes: Sequence[Outcome], measure: str) -> float:
    return round(100 * sum(getattr(outcome, measure) for outcome in outcomes) / len(outcomes), 2)
