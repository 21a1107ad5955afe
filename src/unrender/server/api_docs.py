"""The OpenAPI description as a page. FastAPI's own page would fetch its scripts from the internet."""

import re
from html import escape
from typing import Any

from unrender.util.html import page

_STYLE = """
:root { color-scheme: light dark } h2 { font: 600 1.1em ui-monospace, monospace; margin-top: 2em }
td { padding: .15em 1em .15em 0; vertical-align: top } h2, p, td:last-child { overflow-wrap: anywhere }
"""


def api_page(description: dict[str, Any]) -> str:
    schemas = description["components"]["schemas"]
    parts = ['<p>For programs: <a href="openapi.json">openapi.json</a>.</p>']
    for path, operations in description["paths"].items():
        for method, operation in operations.items():
            parts.append(f"<h2>{method.upper()} {escape(path)}</h2><p>{_text(operation['description'])}</p>")
            for title, message in (
                ("Request", operation.get("requestBody", {})),
                ("Reply", operation["responses"]["200"]),
            ):
                for media, content in message.get("content", {}).items():
                    if schema := schemas.get(content["schema"].get("$ref", "").rpartition("/")[2]):
                        parts.append(f"<p>{title}, as {escape(media)}:</p><table>{_fields(schema)}</table>")
    return page("unrender over HTTP", _STYLE, "\n".join(parts))


def _fields(schema: dict[str, Any]) -> str:
    return "".join(
        f"<tr><td><code>{escape(name)}</code><td>{'' if name in schema.get('required', ()) else 'optional'}"
        f"<td>{_text(field.get('description', ''))}"
        for name, field in schema["properties"].items()
    )


def _text(markdown: str) -> str:
    return re.sub("`([^`]+)`", r"<code>\1</code>", escape(markdown))
