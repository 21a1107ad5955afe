"""The regions of a PDF's page that its text layer settles, whatever the finder says."""

from dataclasses import replace

from unrender.document.ink.labelled import LabelledInk
from unrender.document.ink.region import Region, Role
from unrender.document.layout.listings import find_listings
from unrender.document.layout.sideways import find_sideways
from unrender.document.text_layer.layer import TextLayer
from unrender.document.text_layer.margins import find_marginal


def known_regions(page: LabelledInk, layer: TextLayer) -> list[Region]:
    """Find the listings, the entries of a table of contents, and what lies in the margins or sideways."""
    listings = find_listings(page, layer)
    places: dict[Role, list[range]] = {
        "text": [entry for entry, _ in layer.entries],
        "furniture": find_marginal(layer.glyphs, layer.phrases, len(page.ink.owners)),
    }
    found, taken = list(listings), {piece for listing in listings for piece in listing.pieces.tolist()}
    for role, ranges in places.items():
        for run in ranges:
            if set((pieces := layer.pieces_of(run))[:1].tolist()) - taken:
                found.append(replace(page.region(role, pieces), baseline=layer.glyphs[run.start].baseline))
                taken.update(pieces.tolist())
    return found + [region for region in find_sideways(page, layer) if taken.isdisjoint(region.pieces.tolist())]
