"""unrender and its peers, each in a process and an environment of its own."""

import json
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
from environments import copies, installed_megabytes, measure, python_for

from unrender.evaluation.cases import Case
from unrender.evaluation.scores import score
from unrender.evaluation.summary import summarise
from unrender.latex.lexer import lex
from unrender.util.thread_map import usable_cores

_READERS = Path(__file__).with_name("readers.py")
_FOLDER = 2000  # pictures, for throughput


class Row(NamedTuple):
    pictures: int
    median: float  # ms
    slowest: float  # ms, the 95th percentile
    rate: float  # pictures a second
    start_up: float  # seconds, until the model is loaded
    memory: float  # MB
    size: float  # MB
    exact: float | None


def _row(name: str, python: Path, cases: Sequence[Case], job: Path) -> Row:
    job.write_text("[]")
    start_up = min(measure(python, _READERS, name, job).seconds for _ in range(2))
    lengths = [sum(token != " " for token in lex(case.label)) for case in cases]
    job.write_text(json.dumps([[str(case.picture), length] for case, length in zip(cases, lengths, strict=True)]))
    run = measure(python, _READERS, name, job)
    records = [json.loads(line) for line in run.lines]
    seconds, exact = [record["seconds"] for record in records], None
    if records[0]["latex"] is not None:
        answered = [case._replace(prediction=record["latex"]) for case, record in zip(cases, records, strict=True)]
        exact = summarise(score(answered, None, 1))["exact"]
    median, slowest = 1000 * np.percentile(seconds, [50, 95])
    rate = len(seconds) / sum(seconds)
    return Row(len(cases), median, slowest, rate, start_up, run.megabytes, installed_megabytes(python), exact)


def report(
    cases: Sequence[Case], slow: int, real: Sequence[Case], environments: Path, ours: Path, folder: Path
) -> None:
    print("| one thread | pictures | median ms | 95th ms | a second | start-up s | peak MB | installed MB | Exact |")
    print("|---" * 9 + "|")
    rows = []
    trials = ("unrender", cases), ("pix2tex", cases), ("unrender", cases[:slow]), ("junia", cases[:slow])
    for name, some in (*trials, ("unrender", real)):
        if some:
            row = _row(name, ours if name == "unrender" else python_for(name, environments), some, folder / "job.json")
            rows.append(row)
            times = f"{row.median:,.1f} | {row.slowest:,.1f} | {row.rate:.2f} | {row.start_up:.2f}"
            exact = "no weights" if row.exact is None else f"{row.exact:.1f}"
            name += ", real pictures" * (some is real)
            print(f"| {name} | {row.pictures} | {times} | {row.memory:,.0f} | {row.size:,.0f} | {exact} |", flush=True)
    many = copies(folder / "pictures", _FOLDER, folder / "folder")
    rate = _FOLDER / measure(ours.with_name("unrender"), many).seconds
    median, slowest = rows[1].median / rows[0].median, rows[1].slowest / rows[0].slowest
    print(f"\nMedian latency: {median:.0f} times as fast as pix2tex; at the 95th percentile, {slowest:.0f} times.")
    print(f"A folder of {_FOLDER:,} on {usable_cores()} cores, start-up included: {rate:.0f} a second,", end=" ")
    print(f"{rate / rows[1].rate:.0f} times pix2tex's rate on one thread.\n", flush=True)
