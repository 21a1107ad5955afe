"""An OpenDocument text in the making. Each block's number is hidden in the low bits of its colour."""

import random
from html import escape

from unrender.synthesis.web.labels import Part
from unrender.synthesis.web.material import Material

Settings = dict[str, str]  # attributes of OpenDocument, by their qualified names
_BITS = 5  # of each channel
_LOW = (1 << _BITS) - 1
_NOWHERE = (0.0, 0.0, 0.0, 0.0)
_AFTER_THE_BODY = 1 << 3 * _BITS


def element(name: str, settings: Settings | None = None, inside: str = "") -> str:
    attributes = "".join(f' {key}="{escape(value)}"' for key, value in (settings or {}).items())
    return f"<{name}{attributes}>{inside}</{name}>"


def number_in(red: int, green: int, blue: int) -> int:
    return (red & _LOW) << 2 * _BITS | (green & _LOW) << _BITS | blue & _LOW


class Script:
    def __init__(self, rng: random.Random, material: Material, width: float, size: float) -> None:
        self.rng, self.material = rng, material
        self.width, self.size = width, size  # of a column and of the type, in points
        self.styles: list[str] = []
        self.parts = [Part(_NOWHERE, "decoration", 0)]  # by their numbers, and as yet without boxes

    def say(self, template: str) -> str:
        return escape(self.material.phrase(self.rng, template))

    def style(self, family: str, inside: str, parent: str = "") -> str:
        name = f"s{len(self.styles)}"
        settings = {"style:name": name, "style:family": family} | (
            {"style:parent-style-name": parent} if parent else {}
        )
        self.styles.append(element("style:style", settings, inside))
        return name

    def block(self, role: str, **cell: int) -> int:
        """Number the next block."""
        order = len(self.parts) + _AFTER_THE_BODY * (role == "footnote")
        self.parts.append(Part(_NOWHERE, role, order)._replace(**cell))  # type: ignore[arg-type]
        return len(self.parts) - 1

    def paragraph(self, block: int, text: str, look: Settings, font: Settings, parent: str = "Standard") -> str:
        """Write some or all of a block. A look may hold `tabs`, as XML."""
        base = bytes.fromhex(font.get("fo:color", "#000000")[1:])
        colour = bytes(channel & ~_LOW | block >> shift & _LOW for channel, shift in zip(base, (10, 5, 0), strict=True))
        settings = {key: value for key, value in look.items() if key != "tabs"}
        inside = element("style:paragraph-properties", settings, look.get("tabs", ""))
        inside += element("style:text-properties", font | {"fo:color": f"#{colour.hex()}"})
        return element("text:p", {"text:style-name": self.style("paragraph", inside, parent)}, text)
