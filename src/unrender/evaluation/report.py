"""Scores as text, and as one HTML file that shows each miss beside its picture."""

from collections.abc import Sequence
from difflib import SequenceMatcher
from html import escape

from unrender.evaluation.scores import Outcome
from unrender.evaluation.summary import Summary
from unrender.util.html import page

_NAMES = {
    "match": "Match",
    "match_ws": "Match-ws",
    "bleu": "BLEU",
    "exact": "Exact",
    "same": "Same",
    "compiles": "Compiles",
    "littered": "Littered",
}
_STYLE = """
article { border-top: 1px solid #ccc; padding: .6rem 0; content-visibility: auto; contain-intrinsic-size: auto 12rem }
h3 { font-size: 1em; margin: 0; overflow-wrap: anywhere } h3 span { font-weight: normal; color: #555 }
dl { display: grid; grid-template-columns: 5rem minmax(0, 1fr); gap: .2rem; margin: .3rem 0; align-items: center }
dt { color: #555 } dd { margin: 0; overflow-wrap: anywhere } img { max-width: 100%; display: block }
mark { background: #ffd9a0 } pre { white-space: pre-wrap }
"""


def summary_lines(summary: Summary) -> list[str]:
    """Lay the figures out as lines of text."""
    counts = (
        "{scored:,} of {labels:,} labels scored: {empty_labels:,} are empty and {broken_labels:,} do not compile. "
        "{unanswered:,} got no answer."
    )
    lines = [f"{name:<9}{summary[key]:6.2f}" for key, name in _NAMES.items() if key in summary]
    lines.append(counts.format(**summary))
    if "same" in summary:
        lines.append(f"Same is of the {summary['same_scored']:,} labels that KaTeX accepts.")
    if "calibration_error" in summary:
        lines.append(f"Calibration error {summary['calibration_error']:.3f}")
    if "same_calibration_error" in summary:
        lines.append(f"Calibration error against Same {summary['same_calibration_error']:.3f}")
    for key, measure in (("groups", "exact"), ("same_groups", "same")):
        if groups := summary.get(key):
            lines.append(f"\n{'':<24} share {_NAMES[measure]:>6}")
            lines += [f"{name:<24}{group['share']:6.1f} {group[measure]:6.1f}" for name, group in groups.items()]
    return lines


def html_report(title: str, summary: Summary, outcomes: Sequence[Outcome]) -> str:
    """Build the page with the figures and every miss."""
    scored = [outcome for outcome in outcomes if not outcome.skipped]
    sections = {
        "Not Exact": [_miss(outcome) for outcome in scored if not outcome.exact],
        "Exact, but no Match": [_miss(outcome) for outcome in scored if outcome.exact and not outcome.match],
        "Labels not scored": [_skipped(outcome) for outcome in outcomes if not outcome.counts],
    }
    if others := [outcome for outcome in outcomes if outcome.same is False and outcome.skipped]:
        sections["Not Same, of the labels that only KaTeX accepts"] = [_miss(outcome) for outcome in others]
    scores = escape("\n".join(summary_lines(summary)))
    parts = [f"<pre>{scores}</pre>"]
    for heading, entries in sections.items():
        parts += [f"<h2>{heading} ({len(entries):,})</h2>", *entries]
    return page(title, _STYLE, "\n".join(parts))


def _skipped(outcome: Outcome) -> str:
    return f"<p>{escape(outcome.case.name)} ({outcome.skipped}) <code>{escape(outcome.case.label)}</code></p>"


def _miss(outcome: Outcome) -> str:
    answer = outcome.answer
    verdict = "Match" if outcome.match else "no Match" if outcome.compiles else "does not compile"
    notes = [answer.error or (f"the label {outcome.skipped}" if outcome.skipped else verdict)]
    notes += [] if outcome.same is None else ["Same" if outcome.same else "not Same"]
    notes += [] if answer.confidence is None else [f"confidence {answer.confidence:.2f}"]
    notes += ["verified"] * bool(answer.verified) + list(outcome.groups)
    label, written = _differences(*(tokens.split() for tokens in outcome.tokens))
    rows = {
        "picture": _image(outcome.pictures[0], "the picture that was read"),
        "typeset": _image(outcome.pictures[1], "the answer, typeset"),
        "label": f'<code title="{escape(outcome.case.label)}">{label}</code>',
        "answer": f'<code title="{escape(answer.latex or "")}">{written}</code>',
    }
    body = "".join(f"<dt>{name}</dt><dd>{content}</dd>" for name, content in rows.items())
    heading = f"<h3>{escape(outcome.case.name)} <span>{escape(', '.join(notes))}</span></h3>"
    return f"<article>{heading}<dl>{body}</dl></article>"


def _image(url: str, description: str) -> str:
    return f'<img alt="{description}" src="{url}">' if url else ""


def _differences(label: list[str], answer: list[str]) -> tuple[str, str]:
    """Both sides as HTML, with the tokens that differ marked."""
    sides = ["", ""]
    for change, *cuts in SequenceMatcher(None, label, answer).get_opcodes():
        for side, tokens in enumerate((label[cuts[0] : cuts[1]], answer[cuts[2] : cuts[3]])):
            text = escape("".join(token + " " * (len(token) > 2) for token in tokens))
            sides[side] += text if change == "equal" or not text else f"<mark>{text}</mark>"
    return sides[0], sides[1]
