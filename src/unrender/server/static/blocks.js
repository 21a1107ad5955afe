// The blocks of a document's page as elements. Each formula is a button.

import { element, sentence } from "./dom.js";
import { typeset } from "./latex.js";
import { isUnsure } from "./result.js";

const ADDRESS = /^(https?:\/\/|mailto:)/i; // any other kind may run a script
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
    if (span.kind === "notemark") return span.mark;
    if (span.kind === "text") {
      const slanted = span.italic ? element("em", span.text) : span.text;
      const heavy = span.bold ? element("strong", slanted) : slanted;
      const text = span.struck ? element("del", heavy) : heavy;
      return ADDRESS.test(span.link) ? Object.assign(element("a", text), { href: span.link, target: "_blank", rel: "noreferrer" }) : text;
    }
    if (span.kind === "picture") {
      const src = `data:image/png;base64,${span.png}`;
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
  const drawCell = (cell) => Object.assign(holding("td", cell.spans), { rowSpan: cell.row_span, colSpan: cell.column_span });

  function drawItem({ marker, blocks }) {
    const drawn = element("li", ...blocks.flatMap(drawBlock));
    drawn.dataset.marker = marker || "•";
    return drawn;
  }

  const drawers = {
    paragraph: ({ spans }) => holding("p", spans),
    caption: ({ spans }) => holding("p", spans),
    heading: ({ spans, level }) => holding(`h${Math.min(3 + level, 6)}`, spans),
    footnote: ({ mark, spans }) => element("p", mark, ...spans.map(drawSpan)),
    display: ({ formula }) => holding("p", [formula]),
    figure: ({ picture }) => holding("p", [picture]),
    code: ({ text }) => element("pre", text),
    table: ({ rows }) => element("table", ...rows.map((row) => element("tr", ...row.map(drawCell)))),
    list: ({ items }) => element("ul", ...items.map(drawItem)),
    environment: ({ blocks }) => element("section", ...blocks.flatMap(drawBlock)),
    error: ({ message }) => element("p", sentence(message)),
  };
  const drawBlock = (block) => (block.kind === "furniture" ? [] : [Object.assign(drawers[block.kind](block), { className: block.kind })]);
  return page.tree.flatMap(drawBlock);
}
