// What is worth checking on a page.

import { faultOf } from "./latex.js";
import { walk } from "./tree.js";

export const LOW = 0.5;
const DOUBTFUL_WORD = 0.7; // as in document/model/spans.py

// A node never changes, so what is found out about it holds.
function remembered(find) {
  const known = new WeakMap();
  return (node) => known.get(node) ?? known.set(node, find(node)).get(node);
}

export const isBroken = remembered((node) => node.kind === "formula" && Boolean(faultOf(node.latex, node.display)));

export function isUnsure(node) {
  if (node.kind === "formula") return node.confidence < LOW || isBroken(node);
  if (node.kind === "text") return (node.confidence ?? 1) < DOUBTFUL_WORD;
  return node.kind === "table" && Boolean(node.picture);
}

export const checked = (node) => ({ ...node, confidence: 1, state: "Checked", ...(node.kind === "table" && { picture: null }) });

const found = (test) => remembered((page) => [...walk(page)].filter(([node]) => test(node)).map(([node, path]) => ({ page, node, path })));

export const formulasOn = found((node) => node.kind === "formula");
export const tablesOn = found((node) => node.kind === "table");
export const doubtsOn = found(isUnsure);
