// The blocks of a document's page as elements. Each part that can be edited is a button, or can take the focus.

import { element, sentence } from "./dom.js";
import { isUnsure } from "./doubts.js";
import { typeset } from "./latex.js";

const ADDRESS = /^(https?:\/\/|mailto:)/i; // any other kind may run a script
const [elements, nodes] = [new WeakMap(), new WeakMap()];

// The element that was last drawn for a node, and the other way round.
export const elementOf = (node) => elements.get(node);
export const nodeOf = (drawn) => nodes.get(drawn);

function standsFor(node, drawn, isPart = true) {
  elements.set(node, drawn);
  nodes.set(drawn, node);
  drawn.classList.add(node.kind ?? "cell");
  drawn.classList.toggle("doubtful", isUnsure(node));
  if (isPart) drawn.tabIndex = 0;
  return drawn;
}

// A book has tens of thousands of formulas, so each shows its LaTeX until it comes near the screen.
const observer = new IntersectionObserver(
  (entries) => {
    for (const { target } of entries.filter((entry) => entry.isIntersecting)) {
      observer.unobserve(target);
      typesetButton(target);
    }
  },
  { rootMargin: "200% 0px", scrollMargin: "200%" },
);

function typesetButton(button) {
  const { latex, display, number } = nodeOf(button);
  const maths = latex.trim() ? typeset(latex, element("span"), { displayMode: display, isInLine: !display }) : element("span", "…");
  button.replaceChildren(maths, ...(display && number ? [element("small", `(${number})`)] : []));
  if (display) requestAnimationFrame(() => document.fonts.ready.then(() => fit(maths)));
}

// A wide display gets smaller type, as far as that stays legible. Beyond that it scrolls.
function fit(maths) {
  if (maths.scrollWidth > maths.clientWidth) maths.style.fontSize = `${Math.max((0.98 * maths.clientWidth) / maths.scrollWidth, 0.6)}em`;
}

// A formula keeps its button for as long as it is not edited.
function drawFormula(formula, isLazy) {
  if (elementOf(formula)) return elementOf(formula);
  const button = standsFor(formula, Object.assign(element("button", formula.latex), { title: "Edit this formula", ariaLabel: `Edit ${formula.latex}` }));
  button.classList.toggle("display", formula.display);
  if (isLazy) observer.observe(button);
  else typesetButton(button);
  return button;
}

function drawText(span) {
  const slanted = span.italic ? element("em", span.text) : span.text;
  const heavy = span.bold ? element("strong", slanted) : slanted;
  const text = span.struck ? element("del", heavy) : heavy;
  const isLink = ADDRESS.test(span.link) && !isUnsure(span);
  const linked = isLink ? Object.assign(element("a", text), { href: span.link, target: "_blank", rel: "noreferrer" }) : text;
  return standsFor(span, element("span", linked), isUnsure(span));
}

export function drawBlocks(page, isLazy) {
  function drawPicture(picture) {
    const src = `data:image/png;base64,${picture.png}`;
    const image = elementOf(picture) ?? Object.assign(element("img"), { src, alt: picture.reason ? "Not read" : "Figure", title: picture.reason ?? "" });
    image.style.width = `${(120 * (picture.box[2] - picture.box[0])) / page.size[0]}cqw`;
    return standsFor(picture, image, false);
  }

  const holding = (tag, spans) => element(tag, ...spans.map(draw));
  const drawCell = (cell) => standsFor(cell, Object.assign(holding(cell.is_header ? "th" : "td", cell.spans), { rowSpan: cell.row_span, colSpan: cell.column_span }));

  function drawItem({ marker, blocks }) {
    const drawn = element("li", ...blocks.map(draw));
    drawn.dataset.marker = marker || "•";
    return drawn;
  }

  const parts = {
    paragraph: ({ spans }) => holding("p", spans),
    caption: ({ spans }) => holding("p", spans),
    heading: ({ spans, level }) => holding(`h${Math.min(3 + level, 6)}`, spans),
    footnote: ({ mark, spans }) => element("p", mark, ...spans.map(draw)),
    figure: ({ picture }) => holding("p", [picture]),
    code: ({ text }) => element("pre", text),
    table: ({ rows, picture }) => element("div", element("table", ...rows.map((row) => element("tr", ...row.map(drawCell)))), picture ? draw(picture) : ""),
    error: ({ message }) => element("p", sentence(message)),
  };
  const others = {
    text: drawText,
    formula: (formula) => drawFormula(formula, isLazy),
    picture: drawPicture,
    notemark: ({ mark }) => mark,
    furniture: () => "",
    display: ({ formula }) => holding("p", [formula]),
    list: ({ items }) => element("ul", ...items.map(drawItem)),
    environment: ({ blocks }) => holding("section", blocks),
  };
  const draw = (node) => others[node.kind]?.(node) ?? standsFor(node, parts[node.kind](node));
  return page.tree.map(draw).filter(Boolean);
}
