"""Self-contained HTML files, which run no script and fetch nothing."""

import base64
import io
from html import escape

from PIL import Image

HEAD = """<meta charset="utf-8"><meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; img-src data:; style-src 'unsafe-inline'">"""
_STYLE = "body { font: 15px/1.4 system-ui, sans-serif; max-width: 70rem; margin: 2rem auto; padding: 0 1rem }"


def page(title: str, style: str, body: str) -> str:
    """`title` is text; `style` and `body` are CSS and HTML."""
    title = escape(title)
    head = f'<!doctype html>\n<html lang="en">{HEAD}'
    return f"{head}\n<title>{title}</title><style>{_STYLE}{style}</style>\n<h1>{title}</h1>\n{body}\n</html>\n"


def data_url(image: Image.Image) -> str:
    file = io.BytesIO()
    image.save(file, "PNG")
    return "data:image/png;base64," + base64.b64encode(file.getvalue()).decode()
