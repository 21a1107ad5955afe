// The blocks of a document's page as elements. Each formula is a button.

import { element, sentence } from "./dom.js";
import { typeset } from "./latex.js";
import { isUnsure } from "./result.js";

const waiting = new WeakMap(); // from a button to its formula

// A book has tens of thousands of formulas, so each shows its LaTeX until it comes near the screen.
const observer = new IntersectionObserver(
  (entries) => {
    for (const { target } of entries.filter((entry) => entry.isIntersecting)) {
      observer.unobserve(target);
      drawFormula(waiting.get(target), target);
    }
  },
  { rootMargin: "200% 0px", scrollMargin: "200%" },
);

export function drawFormula(formula, button) {
  const { latex, display, number } = formula;
  const maths = latex.trim() ? typeset(latex, element("span"), { displayMode: display, isInLine: !display }) : element("span", "…");
  button.replaceChildren(maths, ...(display && number ? [element("small", `(${number})`)] : []));
  button.ariaLabel = `Edit ${latex}`;
  button.classList.toggle("doubtful", isUnsure(formula));
  if (display) requestAnimationFrame(() => document.fonts.ready.then(() => fit(maths)));
}

// A wide display gets smaller type, as far as that stays legible. Beyond that it scrolls.
function fit(maths) {
  if (maths.scrollWidth > maths.clientWidth) maths.style.fontSize = `${Math.max((0.98 * maths.clientWidth) / maths.scrollWidth, 0.6)}em`;
}

// `buttons` gets each formula's button.
export function drawBlocks(page, buttons) {
  function drawSpan(span) {
    if ("text" in span) {
      const text = span.italic ? element("em", span.text) : span.text;
      return span.bold ? element("strong", text) : text;
    }
    if ("png" in span) {
      const src = `data:image/png;base64,${span.png.replaceAll("-", "+").replaceAll("_", "/")}`;
      const image = Object.assign(element("img"), { src, alt: span.reason ? "Not read" : "Figure", title: span.reason ?? "" });
      image.style.width = `${(120 * (span.box[2] - span.box[0])) / page.size[0]}cqw`;
      return image;
    }
    const button = element("button", span.latex);
    Object.assign(button, { className: span.display ? "formula display" : "formula", title: "Edit this formula" });
    buttons.set(span, button);
    waiting.set(button, span);
    observer.observe(button);
    return button;
  }

  const holding = (tag, spans) => element(tag, ...spans.map(drawSpan));
  return page.blocks.map(({ kind, spans, rows, level, marker, error }) => {
    if (kind === "error") return Object.assign(element("p", sentence(error)), { className: "error" });
    if (kind === "table") return element("table", ...rows.map((row) => element("tr", ...row.map((cell) => holding("td", cell)))));
    if (kind === "code") return holding("pre", spans);
    const drawn = holding(kind === "heading" ? `h${Math.min(3 + level, 6)}` : "p", spans);
    drawn.className = kind;
    if (kind === "item") {
      drawn.dataset.marker = marker || "•";
      drawn.style.marginLeft = `${1.8 * (level + 1)}em`;
    }
    return drawn;
  });
}
