"""How many formulas mean the same after AsciiMath's own parser, as MathJax ships it, has read our AsciiMath.

What it reads is compared with our MathML: the same characters in the same scripts, fractions, roots, stacks and
cells. Fonts, spaces and the shapes of accents are left out, since AsciiMath has few of them.
"""

import argparse
import contextlib
import os
import random
import tempfile
import unicodedata
from collections.abc import Sequence
from pathlib import Path
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

from playwright.sync_api import Page, sync_playwright

from unrender import UnrenderError, convert
from unrender.data.formula_lists import read_labels
from unrender.render.browser import chromium

MATHJAX = Path(os.environ.get("MATHJAX", "/usr/share/javascript/mathjax")) / "MathJax.js"
_SETTINGS = "MathJax = {jax: ['input/AsciiMath', 'output/NativeMML']}"
_LOAD = """new Promise(done => {
  document.body.innerHTML = '<script type="math/asciimath">x</script>';
  MathJax.Hub.Queue(["Typeset", MathJax.Hub], done);
})"""
_PARSE = """texts => texts.map(text => {
  const quoted = text => text.replace(/[&<]/g, sign => `&#${sign.charCodeAt(0)};`);
  const xml = node => !node ? "" : !node.type || node.type == "chars" ? quoted(String(node))
    : `<${node.type}>${node.data.map(xml).join("")}</${node.type}>`;
  try { return xml(MathJax.InputJax.AsciiMath.AM.parseMath(text)); } catch (error) { return "<merror>?</merror>"; }
})"""
# Characters that differ only in the name that each side knows them by, and those that leave no mark.
_ALIKE = dict(zip("−∣∥\u2329\u232aɛ∖ˆ˜˙¯\u20d7\u0302\u0303\u0332ˋ”⟂", '-|‖⟨⟩ε\\^~.¯→^~_`"⊥', strict=True))
_ALIKE |= {"¨": "..", "\u20db": "...", "\u20dc": "....", "\u2061": ""}
_ATTACHED = {"msub": "_", "msup": "^", "msubsup": "_^", "munder": "_", "mover": "^", "munderover": "_^"}
_RULES = {"┄┄", "│"}


def outline(element: Element) -> str:
    """A formula's characters, with `«»` around each script, argument and cell."""
    tag, parts = element.tag.rpartition("}")[2], [outline(child) for child in element]
    if not parts:
        parts = [_ALIKE.get(sign, unicodedata.normalize("NFKD", sign).strip()) for sign in element.text or ""]
    if tag in _ATTACHED:
        if (parts[1:], tag) == (["′" * len(parts[1])], "msup"):
            return "".join(parts)
        return parts[0] + "".join(f"{sign}«{part}»" for sign, part in zip(_ATTACHED[tag], parts[1:], strict=True))
    if tag == "mfrac" and element.get("linethickness") == "0":
        return "".join(f"««{part}»»" for part in parts)
    if tag in ("mfrac", "mroot"):
        return tag + "".join(f"«{part}»" for part in parts)
    text = "".join(parts)
    if tag == "menclose":
        return f"|{text}_«_»^«¯»|" if element.get("notation") == "box" else text + "\u0338"
    if tag == "mtable" and len(element) == len(element[0]) == 1:
        return text[2:-2]
    if tag in ("mtr", "mtd"):
        return "" if text in _RULES or (tag == "mtr" and not text) else f"«{text}»"
    return f"msqrt«{text}»" if tag == "msqrt" else text


def changed(page: Page, formulas: Sequence[str], written: Sequence[str]) -> list[str]:
    """The formulas whose AsciiMath, in `written`, is read as something else."""
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "page.html")
        path.write_text(f"<script>{_SETTINGS}</script><script src='{MATHJAX.as_uri()}'></script>")
        page.goto(path.as_uri())
        page.evaluate(_LOAD)
    read = (outline(ElementTree.fromstring(markup)) for markup in page.evaluate(_PARSE, written))
    meant = (outline(ElementTree.fromstring(convert(formula, "mathml"))) for formula in formulas)
    return [formula for formula, a, b in zip(formulas, read, meant, strict=True) if a != b]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("list", type=Path)
    parser.add_argument("--count", type=int, default=2000)
    arguments = parser.parse_args()
    formulas = [formula for _, formula in read_labels(arguments.list)]
    written = {}
    for formula in (sample := random.Random(0).sample(formulas, min(arguments.count, len(formulas)))):
        with contextlib.suppress(UnrenderError):
            written[formula] = convert(formula, "asciimath")
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=chromium()).new_page()
        wrong = changed(page, list(written), list(written.values()))
    print(*wrong, sep="\n")
    print(f"{len(written):,} of {len(sample):,} convert; {len(wrong)} ({len(wrong) / len(written):.2%}) are misread")


if __name__ == "__main__":
    main()
