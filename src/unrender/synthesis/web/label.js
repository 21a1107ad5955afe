// Lists the parts of a page, with the fields of `labels.Part`. An element with `data-role`, or a cell, is a block.
const POINTS = 0.75; // in a pixel

function label(page) {
  const origin = page.getBoundingClientRect(), range = new Range();
  const parts = [], blocks = new Map(), cells = new Map();
  let tables = 0;
  const add = (boxes, owner) => {
    const key = owner.dataset.paragraph ?? owner, cell = cells.get(owner);
    for (const {left, top, right, bottom} of boxes) {
      if (right - left < 0.1 || bottom - top < 0.1) continue;
      if (!blocks.has(key)) blocks.set(key, blocks.size);
      const box = [left - origin.left, top - origin.top, right - origin.left, bottom - origin.top];
      const role = cell ? "table" : owner.dataset.role;
      parts.push([box.map(side => Math.round(side * POINTS * 100) / 100), role, blocks.get(key), ...cell ?? []]);
    }
  };
  const visit = (node, owner) => {
    if (node.nodeType == Node.TEXT_NODE) {
      range.selectNodeContents(node);
      if (node.data.trim()) add(range.getClientRects(), owner);
    } else if (node.nodeType == Node.ELEMENT_NODE && node.localName != "style") {
      if (node.localName == "table") placeCells(node, tables++, cells);
      if (node.dataset.role || cells.has(node)) owner = node;
      if (node.matches("svg, .solid, .katex-html > *")) add([node.getBoundingClientRect()], owner);
      else for (const child of node.childNodes) visit(child, owner);
    }
  };
  visit(page, page);
  return parts;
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
