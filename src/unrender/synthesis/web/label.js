// Lists the parts of a page, with the fields of `labels.Part`. An element with `data-role`, or a cell, is a block.
const POINTS = 0.75; // in a pixel
const NO_CELL = [-1, -1, -1, 1, 1, false];
const SIGN = /[=<>±×−+≤≥→^α-ω]/; // of maths

function label(page) {
  const origin = page.getBoundingClientRect(), range = new Range();
  const parts = [], blocks = new Map(), cells = new Map();
  let tables = 0, formulas = 0;
  const add = (boxes, owner, ...looks) => {
    const key = owner.dataset.paragraph ?? owner, cell = cells.get(owner);
    for (const {left, top, right, bottom} of boxes) {
      if (right - left < 0.1 || bottom - top < 0.1) continue;
      if (!blocks.has(key)) blocks.set(key, blocks.size);
      const box = [left - origin.left, top - origin.top, right - origin.left, bottom - origin.top];
      const role = cell ? "table" : owner.dataset.role;
      const sides = box.map(side => Math.round(side * POINTS * 100) / 100);
      parts.push([sides, role, blocks.get(key), ...cell ?? NO_CELL, ...looks]);
    }
  };
  const visit = (node, owner) => {
    if (node.nodeType == Node.TEXT_NODE) {
      range.selectNodeContents(node);
      if (node.data.trim()) add(range.getClientRects(), owner, ...looksOf(node));
    } else if (node.nodeType == Node.ELEMENT_NODE && node.localName != "style") {
      if (node.localName == "table") placeCells(node, tables++, cells);
      if (node.dataset.role || cells.has(node)) owner = node;
      formulas += node.matches(".katex");
      if (node.matches("svg, .solid")) add([rect(node)], owner, node.matches("svg") ? "drawing" : "words");
      else if (node.matches(".katex-html > *")) {
        const isNumber = /^[-−\d.,%\s]*$/.test(node.parentNode.textContent) && owner.dataset.role != "display";
        add([rect(node)], owner, isNumber ? "loose" : "maths", false, false, formulas, baselineOf(node, origin));
      } else for (const child of node.childNodes) visit(child, owner);
    }
  };
  visit(page, page);
  return parts;
}

// The nature of some text, and whether it is bold and italic.
function looksOf(text) {
  const isSymbol = node => node?.matches?.("sub, sup, i, .tex") && (node.localName != "i" || node.textContent.length < 4);
  const near = text.length < 40 ? [text.parentNode, text.previousSibling, text.nextSibling] : [];
  const {fontWeight, fontStyle} = getComputedStyle(text.parentNode);
  return [SIGN.test(text.data) || near.some(isSymbol) ? "loose" : "words", fontWeight > 500, fontStyle != "normal"];
}

// KaTeX begins each stretch of a formula with a strut, which hangs below the baseline by its depth.
function baselineOf(stretch, origin) {
  const strut = stretch.querySelector(".katex-strut");
  return strut ? (rect(strut).bottom + (parseFloat(getComputedStyle(strut).verticalAlign) || 0) - origin.top) * POINTS : 0;
}

function placeCells(table, number, cells) {
  const freeFrom = []; // for each column, the first row that no cell above reaches into
  [...table.rows].forEach((line, row) => {
    let column = 0;
    for (const cell of line.cells) {
      while (freeFrom[column] > row) column++;
      const rowSpan = Math.min(cell.rowSpan, line.parentNode.rows.length - line.sectionRowIndex);
      cells.set(cell, [number, row, column, rowSpan, cell.colSpan, line.parentNode == table.tHead]);
      for (let step = 0; step < cell.colSpan; step++) freeFrom[column++] = row + rowSpan;
    }
  });
}
