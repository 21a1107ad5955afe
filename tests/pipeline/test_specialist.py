"""The second network is asked only in doubt, and the surer answer is kept."""

import numpy as np
import pytest

from unrender.decoding.hypothesis import Answer
from unrender.errors import DiagramError, UnrenderError
from unrender.latex.symbols import OTHER_ARROW
from unrender.latex.tokens import BEGIN_DIAGRAM
from unrender.pipeline.budget import Budget, never
from unrender.pipeline.diagram_check import refuse_other_diagram
from unrender.pipeline.print_or_hand import PrintOrHand
from unrender.pipeline.rescale import zoomed


def reader(scripted, first, load_specialist):
    return PrintOrHand(scripted(lambda ink: ("abababab", first)).backend, 1, None, lambda: None, load_specialist)


def test_it_is_not_even_loaded_for_a_sure_answer(scripted, hatching):
    assert reader(scripted, 0.8, pytest.fail).read(hatching()).answer.latex == "abababab"


def test_a_scrawl_is_not_refused_as_a_diagram():
    scaled = zoomed(Budget(never), np.zeros((20, 20), np.uint8), 1)
    for score, is_diagram in ((-0.02, True), (-1, False)):
        with pytest.raises(UnrenderError) as refusal:
            refuse_other_diagram(Answer([BEGIN_DIAGRAM, OTHER_ARROW, "}"], [score] * 4), scaled)
        assert isinstance(refusal.value, DiagramError) == is_diagram


@pytest.mark.parametrize(("second", "kept"), [(0.2, "abababab"), (0.9, "xx")])
def test_the_surer_answer_is_kept(scripted, hatching, second, kept):
    specialist = scripted(lambda ink: ("xx", second))
    reading = reader(scripted, 0.4, lambda: specialist).read(hatching())
    assert (reading.answer.latex, reading.author is specialist) == (kept, kept == "xx")


def test_a_rival_answer_lowers_the_confidence(scripted, hatching):
    answer = reader(scripted, 0.4, lambda: scripted(lambda ink: ("xx", 0.5))).read(hatching()).answer
    assert answer.latex == "xx" and answer.confidence == pytest.approx(0.375, abs=0.02)
