import numpy as np

from unrender.data.formula import Formula
from unrender.latex.tokens import ESSENTIAL
from unrender.synthesis.config import DataConfig
from unrender.synthesis.render_samples import SampleRenderer
from unrender.training.calibrate import development_pictures, fit


def test_fitting_finds_the_weights_behind_the_outcomes():
    rng, weights = np.random.default_rng(0), np.array([1.0, 0.4, 1.5, -0.5, 0.8, -1.0, -0.3])
    evidence = np.c_[np.ones(20_000), rng.normal(size=(20_000, 6))]
    right = rng.random(20_000) < 1 / (1 + np.exp(-evidence @ weights))
    np.testing.assert_allclose(fit(evidence, right.astype(float), np.zeros(len(weights))), weights, atol=0.08)


def test_confidence_is_fitted_on_each_fonts_share_of_the_formulas(monkeypatch):
    asked = {}

    def note_what_is_asked(self, formulas, font, rng):
        asked[font] = formulas
        return []

    monkeypatch.setattr(SampleRenderer, "pictures", note_what_is_asked)
    formulas = [Formula("dev", str(n), " ".join(str(n))) for n in range(200)]
    config = DataConfig(fonts={"cm": 89, "times": 10, "office": 1}, calibration_formulas=200)
    list(development_pictures(formulas, config, ESSENTIAL))
    assert {font: len(own) for font, own in asked.items()} == {"cm": 178, "times": 20, "office": 2}
    assert {formula for own in asked.values() for formula in own} == set(formulas)
