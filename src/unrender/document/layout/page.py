"""Find what a page is laid out in."""

from unrender.document.ink.region import Region
from unrender.document.layout.from_text_layer import known_regions
from unrender.document.layout.leftovers import with_leftovers
from unrender.document.layout.reading_order import in_reading_order
from unrender.document.layout.regions import find_regions
from unrender.document.layout.tables.unruled import with_cells
from unrender.document.prepare.page import PreparedPage
from unrender.util.text import runs_right_to_left


def find_layout(prepared: PreparedPage) -> tuple[Region, ...]:
    """List the regions of the body in reading order, and then the furniture."""
    page, layer = prepared.labelled, prepared.text_layer
    body, furniture = find_regions(page, known_regions(page, layer) if layer else ())
    from_right = runs_right_to_left(glyph.text[0] for glyph in layer.glyphs) if layer else False
    ordered = (
        with_cells(page, region) if region.role == "table" and not region.cells else region
        for region in in_reading_order(page, body, from_right)
    )
    return tuple(with_leftovers(page, layer, [*ordered, *sorted(furniture, key=lambda region: region.box[1])]))
