"""Find what a page is laid out in."""

from functools import partial

from unrender.document.ink.region import Region, with_lines_mended
from unrender.document.layout.drop_caps import with_drop_caps
from unrender.document.layout.leftovers import with_leftovers
from unrender.document.layout.network.judge import judge
from unrender.document.layout.reading_order import in_reading_order
from unrender.document.layout.regions import find_regions
from unrender.document.layout.scraps import is_lone_dot, without_scraps
from unrender.document.layout.stacked_rows import rows_apart
from unrender.document.prepare.page import PreparedPage
from unrender.util.text import runs_right_to_left


def find_layout(prepared: PreparedPage) -> tuple[Region, ...]:
    """List the regions of the body in reading order, and then the furniture."""
    page, layer, judged = prepared.labelled, prepared.text_layer, judge(prepared)
    body, furniture, drop_caps = find_regions(page, layer, judged)
    from_right = runs_right_to_left(glyph.text[0] for glyph in layer.glyphs) if layer else False
    body = with_lines_mended(body, partial(without_scraps, page, layer))
    body = [region for region in in_reading_order(page, judged, body, from_right) if not is_lone_dot(page, region)]
    body = with_drop_caps(page, with_lines_mended(body, partial(rows_apart, page, layer)), drop_caps)
    return tuple(with_leftovers(page, layer, [*body, *sorted(furniture, key=lambda region: region.box[1])]))
