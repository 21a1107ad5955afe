import json
import os
import shutil
import subprocess
import sys

import pytest

from unrender.evaluation.cases import load_cases

LABELS = {
    "same.png": r"\frac { a } { b } \le x ^ { 2 } \hspace { 1 c m } y",
    "space.png": r"a \qquad b",
    "<b>wrong</b>.png": "W + M",
    "broken.png": "x + y",
    "missing.png": "z",
    "empty.png": "",
    "bad.png": r"\nonesuch",
}
PREDICTIONS = {
    "broken.png": "x + {<script>document.title='owned'</script>",
    "same.png": r"$${a\over b}\leq x^2\hspace{1cm}y$$",
    "space.png": "ab",
    "<b>wrong</b>.png": "W + i",
}


def tsv(path, table):
    path.write_text("".join(f"{name}\t{formula}\n" for name, formula in table.items()))
    return path


@pytest.fixture
def labels(tmp_path):
    return tsv(tmp_path / "labels.tsv", LABELS)


@pytest.mark.parametrize("form", ["tsv", "jsonl", "txt"])
def test_anyones_predictions_are_scored(cli, labels, tmp_path, form):
    path = tsv(tmp_path / f"predictions.{form}", PREDICTIONS)
    if form == "jsonl":
        path.write_text("".join(json.dumps({"source": k, "latex": v}) + "\n" for k, v in PREDICTIONS.items()))
    if form == "txt":
        path.write_text("".join(PREDICTIONS.get(name, "") + "\n" for name in LABELS))
    status, out, _ = cli("eval", labels, "--predictions", path, "--json")
    scores = json.loads(out)
    assert status == 0
    assert 0 < scores.pop("bleu") < 100
    counts = {"labels": 7, "empty_labels": 1, "broken_labels": 1, "scored": 5, "same_scored": 5, "unanswered": 1}
    assert scores == {**counts, "match": 20, "match_ws": 40, "exact": 40, "same": 40, "compiles": 60, "littered": 0}


def test_same_counts_labels_that_only_katex_accepts_and_is_grouped_by_kind_and_confidence(cli, tmp_path):
    rows = [
        ("a", r"$x\text{当}$", "chinese", r"x\,\text{当}.", 0.95),
        ("b", r"\R\text{时}", "chinese", "H", 0.2),  # only KaTeX knows \R
        ("c", "a=b", "scan", r"a\!=b", 0.99),
        ("d", "c=d", "scan", "c=a", 0.91),
    ]
    labels, answers = tmp_path / "labels.tsv", tmp_path / "answers.jsonl"
    labels.write_text("".join("\t".join(row[:3]) + "\n" for row in rows))
    answers.write_text("".join(json.dumps({"source": r[0], "latex": r[3], "confidence": r[4]}) + "\n" for r in rows))
    scores = json.loads(cli("eval", labels, "--predictions", answers, "--json")[1])
    assert (scores["same"], scores["same_scored"], scores["scored"], scores["littered"]) == (50, 4, 3, 25)
    assert scores["same_groups"] == {
        "chinese": {"share": 50, "same": 50},
        "scan": {"share": 50, "same": 50},
        "confidence above 0.9": {"share": 75, "same": 66.67},
    }
    labels.write_text("a\t\\textcolor{red}{x}\\text{当}\n")
    assert "Same     100.00" in cli("eval", labels, "--predictions", answers)[1]


def test_a_rare_tab_in_a_label_is_no_kind(tmp_path):
    cases = load_cases(tsv(tmp_path / "labels.tsv", {"a": "x +\ty", "b": "z"}), None, None, None)
    assert [(case.label.split(), case.kind) for case in cases] == [(["x", "+", "y"], ""), (["z"], "")]


def test_without_chromium_the_other_measures_are_given(labels, tmp_path):
    for program in ("pdflatex", "kpsewhich"):
        (tmp_path / program).symlink_to(shutil.which(program))
    command = [sys.executable, "-m", "unrender", "eval", labels, "--predictions", labels, "--json"]
    run = subprocess.run(command, env=os.environ | {"PATH": str(tmp_path), "CHROMIUM": ""}, capture_output=True)
    scores = json.loads(run.stdout)
    assert scores["exact"] == 100
    assert "same" not in scores
    assert b"apt-get install chromium" in run.stderr


def test_a_model_is_scored_on_typeset_labels_or_on_given_pictures(cli, tmp_path, formula, picture):
    labels = tsv(tmp_path / "labels.tsv", {"here.png": formula, "absent.png": "a+b=c"})
    picture.save(tmp_path / "here.png")
    typeset, given = (json.loads(cli("eval", labels, "--json", *more)[1]) for more in ([], ["--pictures", tmp_path]))
    assert (typeset["exact"], typeset["bleu"]) == (100, 100)
    assert (given["exact"], given["same"], given["unanswered"]) == (50, 50, 1)


@pytest.mark.parametrize(
    ("name", "text", "cause"),
    [
        ("p.txt", "x\n", "1 lines for 7 labels"),
        ("p.tsv", "other\tx\n", "none of the names"),
        ("p.jsonl", "x", "line 1"),
    ],
)
def test_predictions_that_do_not_fit_the_labels_are_refused(cli, labels, tmp_path, name, text, cause):
    (tmp_path / name).write_text(text)
    status, _, err = cli("eval", labels, "--predictions", tmp_path / name)
    assert status == 1
    assert cause in err


def test_the_report_shows_each_miss_beside_its_picture_in_a_browser(page, cli, labels, tmp_path):
    report = tmp_path / "report.html"
    cli("eval", labels, "--predictions", tsv(tmp_path / "p.tsv", PREDICTIONS), "--report", report)
    page.goto(report.as_uri())
    assert page.locator("h2").all_text_contents() == [
        "Not Exact (3)",
        "Exact, but no Match (1)",
        "Labels not scored (2)",
    ]
    wrong = page.locator("article", has_text="<b>wrong</b>.png")
    assert wrong.locator("mark").all_text_contents() == ["M", "i"]
    assert wrong.locator("img").evaluate_all("images => images.map(image => image.naturalWidth > 20)") == [True] * 2
    assert page.locator("article", has_text="<script>").count() == 1
    assert page.locator("script, b").count() == 0
