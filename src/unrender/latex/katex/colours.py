"""Colours, as `#rrggbb`."""

import re
from dataclasses import dataclass, replace

from PIL import ImageColor

from unrender.errors import LatexError
from unrender.latex.tree import Command, Node, Row, Space, Styled

# Commands such as `\red` and `\blueD`, of which only the hue is kept.
HUE = re.compile(r"\\(?:ka)?(?i:(blue|teal|green|gold|red|maroon|purple|mint|gray|orange|pink))[A-I]?")


@dataclass(frozen=True, slots=True)
class ColourSwitch(Space):
    """Stands for `\\color` until its row is complete."""

    colour: str = ""


def colour_of(name: str) -> str:
    """A name that CSS does not have is black, as in the preview."""
    if not re.fullmatch(r"[a-zA-Z]+|#?[0-9a-fA-F]{3,8}", name):
        raise LatexError(f"unsupported colour: {name}")
    for spelling in (name, "#" + name):
        try:
            return "#" + bytes(ImageColor.getrgb(spelling)[:3]).hex()
        except ValueError:
            continue
    return "#000000"


def coloured(row: Row) -> Row:
    """Put what follows each `\\color` under it."""
    runs: list[tuple[str, list[Node]]] = [("", [])]
    for node in row:
        if isinstance(node, ColourSwitch):
            runs.append((node.colour, []))
        else:
            runs[-1][1].append(replace(node, body=coloured(node.body)) if isinstance(node, Styled) else node)
    return (*runs[0][1], *(Command(colour, (tuple(nodes),)) for colour, nodes in runs[1:] if nodes))
