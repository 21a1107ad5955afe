import pytest

from unrender.data.formula import Formula
from unrender.errors import UnrenderError
from unrender.reader import load_recognizer
from unrender.runtime.manifest import SHIPPED
from unrender.training.teach_prior import teach_prior

NEW = Formula("new", "", r"\clubsuit = 7 \clubsuit")


def test_a_prior_learns_a_new_token_and_keeps_what_it_knew(repository, tmp_path):
    model, usual, odd = repository / "models/handwriting", ("f", "(", "x", ")"), (")", "x", "(", "f")
    teach_prior(model, [NEW] * 5, "new", 6, tmp_path / "taught")
    formulas = [NEW.inked, usual, odd]
    before, after = (load_recognizer(own).backend.prior_scores(formulas) for own in (model, tmp_path / "taught"))
    assert after[0].sum() > before[0].sum() + 1
    assert after[1].sum() > after[2].sum() + 10


def test_a_missing_prior_or_corpus_gets_an_error(repository, tmp_path):
    with pytest.raises(UnrenderError, match="has no prior"):
        teach_prior(SHIPPED, [NEW], "new", 1, tmp_path / "taught")
    with pytest.raises(UnrenderError, match="no corpus old"):
        teach_prior(repository / "models/handwriting", [NEW], "old", 1, tmp_path / "taught")
