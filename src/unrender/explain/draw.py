"""Draw where the model looked: as a PNG sheet, or as one HTML file in which a token lights its place."""

import io
import math
from html import escape

import numpy as np
from PIL import Image, ImageDraw, ImageFont

from unrender.explain.attention import Box, TokenAttention
from unrender.preprocess.ink import Ink
from unrender.util.html import data_url, page

_SHADE, _OUTLINE = (255, 120, 0), (0, 90, 220)
_SHEET_WIDTH = 1000
_PANEL = (480, 160)  # of a larger picture, each panel shows the part around its token
_CAPTION, _GAP = 20, 14
_STYLE = """
svg { position: sticky; top: 0; background: #fff; max-width: 100%; max-height: 55vh; display: block; padding: 1rem 0 }
g { display: none } .shade { fill: #ff7800 } .outline { fill: none; stroke: #005adc }
button { font: 15px monospace; margin: 2px; padding: 3px 6px; border: 1px solid #bbb; background: #fff; color: #000 }
button:hover, button:focus { background: #ffd9a0 } code { overflow-wrap: anywhere }
"""


def _paper(ink: Ink) -> Image.Image:
    return Image.fromarray(np.round(255 * (1 - ink)).astype(np.uint8))


def _opacity(weight: float) -> float:
    return 0.75 * math.sqrt(weight)


def attention_png(ink: Ink, looks: list[TokenAttention]) -> bytes:
    paper = _paper(ink).convert("RGB")
    width, height = min(paper.width, _PANEL[0]), min(paper.height, _PANEL[1])
    across, down = max(width, 130) + _GAP, height + _CAPTION + _GAP
    columns = min(_SHEET_WIDTH // across, len(looks))
    sheet = Image.new("RGB", (columns * across + _GAP, math.ceil(len(looks) / columns) * down + _GAP), "white")
    font = ImageFont.load_default(14)
    for index, look in enumerate(looks):
        panel = paper.copy()
        draw = ImageDraw.Draw(panel, "RGBA")
        for (left, top, right, bottom), weight in look.shaded:
            draw.rectangle((left, top, right - 1, bottom - 1), (*_SHADE, round(255 * _opacity(weight))))
        for left, top, right, bottom in look.outlined:
            draw.rectangle((left, top, min(right, paper.width) - 1, min(bottom, paper.height) - 1), outline=_OUTLINE)
        focus = max(look.shaded, key=lambda cell: cell[1])[0] if look.shaded else (0, 0)
        left = min(max(focus[0] - width // 2, 0), paper.width - width)
        top = min(max(focus[1] - height // 2, 0), paper.height - height)
        x, y = _GAP + index % columns * across, _GAP + index // columns * down
        sheet.paste(panel.crop((left, top, left + width, top + height)), (x, y + _CAPTION))
        ImageDraw.Draw(sheet).text((x, y), look.token, _OUTLINE, font)
    file = io.BytesIO()
    sheet.save(file, "PNG", optimize=True)
    return file.getvalue()


def _rectangle(box: Box, attributes: str) -> str:
    return f'<rect x="{box[0]}" y="{box[1]}" width="{box[2] - box[0]}" height="{box[3] - box[1]}" {attributes}/>'


def attention_html(ink: Ink, looks: list[TokenAttention], latex: str) -> str:
    height, width = ink.shape
    marks, buttons, rules = [], [], []
    for index, look in enumerate(looks):
        shapes = [_rectangle(box, f'class="shade" opacity="{_opacity(weight):.2f}"') for box, weight in look.shaded]
        shapes += [_rectangle(box, 'class="outline"') for box in look.outlined]
        marks.append(f'<g id="g{index}">{"".join(shapes)}</g>')
        note = (
            f"probability {look.probability:.2f}; {look.coarse_scored} coarse and {look.fine_scored} fine cells scored"
        )
        buttons.append(f'<button id="t{index}" title="{note}">{escape(look.token)}</button>')
        rules.append(f"body:has(#t{index}:is(:hover, :focus-visible)) #g{index} {{ display: inline }}")
    body = (
        f'<svg viewBox="0 0 {width} {height}" width="{3 * width}" role="img" aria-label="the picture">'
        f'<image href="{data_url(_paper(ink))}" width="{width}" height="{height}"/>{"".join(marks)}</svg>'
        f"<p>Point at a token, or tab to it, to see where the model looked.</p><p>{''.join(buttons)}</p>"
        f"<p><code>{escape(latex)}</code></p>"
    )
    return page("Where unrender looked", _STYLE + "\n".join(rules), body)
