"""Find what a page is laid out in."""

from unrender.document.ink.region import Region
from unrender.document.layout.from_text_layer import known_regions
from unrender.document.layout.leftovers import with_leftovers
from unrender.document.layout.network.judge import judge
from unrender.document.layout.reading_order import in_reading_order
from unrender.document.layout.regions import find_regions
from unrender.document.prepare.page import PreparedPage
from unrender.util.text import runs_right_to_left


def find_layout(prepared: PreparedPage) -> tuple[Region, ...]:
    """List the regions of the body in reading order, and then the furniture."""
    page, layer, judged = prepared.labelled, prepared.text_layer, judge(prepared)
    body, furniture = find_regions(page, judged, known_regions(page, layer) if layer else ())
    from_right = runs_right_to_left(glyph.text[0] for glyph in layer.glyphs) if layer else False
    ordered = in_reading_order(page, judged, body, from_right)
    return tuple(with_leftovers(page, layer, [*ordered, *sorted(furniture, key=lambda region: region.box[1])]))
