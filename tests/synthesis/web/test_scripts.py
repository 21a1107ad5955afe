import random
import re

import pytest

from unrender.synthesis.web.scripts import in_other_script

MATHS = '<span class="tex">\\alpha</span>'


@pytest.mark.parametrize("seed", range(8))
def test_words_are_respelt_and_markup_markers_and_maths_are_not(seed):
    [[html]] = in_other_script(random.Random(seed), [[f'<p class="item">(a) Several words&nbsp;{MATHS} 12</p>']])
    assert re.fullmatch(rf'<p class="item">\(a\) [^A-Za-z]+&nbsp;{re.escape(MATHS)} 12</p>', html)
