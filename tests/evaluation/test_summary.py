import pytest

from unrender.evaluation.summary import calibration_error


def test_the_calibration_error_is_the_mean_gap_within_bins():
    rated = [(0.95, True)] * 6 + [(0.95, False)] * 2 + [(0.25, True), (0.25, False)]
    assert calibration_error(rated) == pytest.approx(0.8 * 0.2 + 0.2 * 0.25)
