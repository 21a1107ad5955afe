// A page's tree of blocks and spans. No node is ever changed: an edit makes a new page, which shares all that stayed.
// A path lists the keys that lead from a page to a node.

const BRANCHES = ["tree", "items", "blocks", "rows", "spans", "formula"];

// Yields each node with its path, in reading order.
export function* walk(part, path = []) {
  if (Array.isArray(part)) {
    for (const [index, child] of part.entries()) yield* walk(child, [...path, index]);
    return;
  }
  yield [part, path];
  for (const key of BRANCHES) if (part[key]) yield* walk(part[key], [...path, key]);
}

export const nodeAt = (page, path) => path.reduce((part, key) => part?.[key], page);

export const pathTo = (page, node) => [...walk(page)].find(([other]) => other === node)?.[1];

// The nodes that hold the one at `path`, from the innermost, each with its own path.
export const holdersOf = (page, path) =>
  path
    .map((_, length) => [nodeAt(page, path.slice(0, length)), path.slice(0, length)])
    .filter(([node]) => !Array.isArray(node))
    .reverse();

export function isBefore(path, other) {
  const at = path.findIndex((key, index) => key !== other[index]);
  return at < 0 ? path.length < other.length : path[at] < other[at];
}

const isHollow = (node) => ["items", "blocks", "rows"].some((key) => node[key]?.length === 0) || (node.kind === "display" && !node.formula);

// Puts any number of nodes in the place of one. A list, an item, a table or a display that is left empty goes too.
export function replaced(part, [key, ...rest], nodes) {
  const children = rest.length ? [replaced(part[key], rest, nodes)].filter((child) => !isHollow(child)) : nodes;
  return Array.isArray(part) ? [...part.slice(0, key), ...children, ...part.slice(key + 1)] : { ...part, [key]: children[0] };
}

// A footnote's marks go with it.
export function without(page, path) {
  const ids = [...walk(nodeAt(page, path))].filter(([node]) => node.kind === "footnote").map(([node]) => node.id);
  const rest = replaced(page, path, []);
  const marks = [...walk(rest)].filter(([node]) => node.kind === "notemark" && ids.includes(node.note));
  return marks.reduceRight((left, [, at]) => replaced(left, at, []), rest);
}
