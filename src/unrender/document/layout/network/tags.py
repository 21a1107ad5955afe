"""Add what a tagged PDF says of its phrases to what the layout network says.

Programs that tag a finished file guess, and authors lay out pages with tables, so tags only shift the odds.
"""

from collections.abc import Sequence

import numpy as np

from unrender.document.geometry.boxes import Floats, Indices
from unrender.document.layout.network.answers import ROLES, Relation, Trait
from unrender.document.text_layer.layer import TextLayer
from unrender.inputs.page import Tag

# All are log-odds.
_WEIGHT = 3.0
_OF_ARTIFACT = {"Pagination": _WEIGHT, "Artifact": _WEIGHT / 2}  # for furniture
_ROLES = {
    **dict.fromkeys(("H", "H1", "H2", "H3", "H4", "H5", "H6", "Title"), ("heading", "title")),
    **dict.fromkeys(("Note", "FENote"), ("footnote",)),
    **dict.fromkeys(("TD", "TH"), ("table",)),
    "Caption": ("caption",),
    "Code": ("code",),
    "LI": ("item", "heading"),
}


def add_tags(layer: TextLayer, phrases: Sequence[Indices], roles: Floats, traits: Floats, relations: Floats) -> None:
    """Change the network's three answers in place."""
    places = [layer.places_of(phrase).max() for phrase in phrases]
    tags = [(layer.glyphs[place].tag if place >= 0 else None) or Tag("") for place in places]
    if not any(tag.kind for tag in tags):
        return
    for chances, own_traits, tag in zip(roles, traits, tags, strict=True):
        chances[[ROLES.index(role) for role in _ROLES.get(tag.kind, ())]] *= np.exp(_WEIGHT)
        chances[ROLES.index("furniture")] *= np.exp(_OF_ARTIFACT.get(tag.kind, 0))
        own_traits[Trait.HEADER] += _WEIGHT * (tag.kind == "TH")
    roles /= roles.sum(1, keepdims=True)
    blocks, rows, tables = np.array([tag[1:] for tag in tags]).T
    for relation, numbers in ((Relation.BLOCK, blocks), (Relation.ROW, rows), (Relation.TABLE, tables)):
        known = np.flatnonzero(numbers >= 0)
        relations[relation][np.ix_(known, known)] += _WEIGHT * np.where(numbers[known] == numbers[known, None], 1, -1)
