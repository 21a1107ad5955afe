// Edits one part of a document, below a cut-out of it. Its place in the text is the preview.
// A part is a formula, a doubtful word, a cell, a table, or any other block that holds no blocks.

import { elementOf } from "./blocks.js";
import { put } from "./clipboard.js";
import { $, complain, say, urlOf } from "./dom.js";
import { checked, doubtsOn, isBroken, isUnsure } from "./doubts.js";
import { draftOf, latexOf, newFormula, retyped, spansOf, textOf, withLatex } from "./draft.js";
import { faultOf, plainText } from "./latex.js";
import { pagesOf } from "./result.js";
import { holdersOf, isBefore, nodeAt, replaced, without } from "./tree.js";
import { beginStep, step } from "./undo.js";

const MARGIN = 0.004; // of the page's width, around the cut-out

// What is open: `node` at `path` on `page`, all as they were then, with its `place` and its `draft`. `nodes` stand for
// it now. `onEdit` is called after each change to `result`.
let open = null;

export const isEditing = (page) => open?.page.number === page.number;

export function openEditor(result, { page, path }, onEdit, caret) {
  closeEditor();
  const node = nodeAt(page, path);
  const place = node.box ? node : [node, ...holdersOf(page, path).map(([holder]) => holder)].find((part) => part.places).places[0];
  const isProse = !["formula", "code", "table"].includes(node.kind);
  const draft = isProse ? draftOf(node.kind === "text" ? [node] : (node.spans ?? (node.picture ? [node.picture] : []))) : null;
  open = { result, page, path, node, nodes: [node], place, draft, onEdit, isChanged: false };
  showCutOut();
  fillIn();
  $("part-editor").hidden = false;
  refresh();
  if (node.kind === "text") $("source").select();
  const at = draft?.cells.findIndex(({ span }) => span === caret?.span) ?? -1;
  if (caret && at >= 0) $("source").setSelectionRange(at + caret.offset, at + caret.offset);
  focus();
}

export function closeEditor() {
  for (const current of $("sheets").querySelectorAll("[aria-current]")) current.removeAttribute("aria-current");
  for (const spot of $("sheets").querySelectorAll(".original i")) spot.hidden = true;
  open = null;
  $("part-editor").hidden = true;
}

const focus = () => $(open.node.kind === "table" ? "edited" : "source").focus({ preventScroll: true });

function showCutOut() {
  const { result, page, place } = open;
  const picture = result.pictures[page.number];
  const [width, height] = page.size;
  $("cut-out").toggleAttribute("hidden", !picture);
  if (!picture) return;
  const [left, top, right, bottom] = place.box.map((side, index) => side + (index < 2 ? -MARGIN : MARGIN) * width);
  $("cut-out").setAttribute("viewBox", [left, top, right - left, bottom - top].join(" "));
  $("cut-out").style.width = `${(900 * (right - left)) / width}px`;
  for (const [name, value] of Object.entries({ href: urlOf(picture), width, height })) $("cut-out").firstChild.setAttribute(name, value);
  const spot = $(`page-${page.number}`).querySelector(".original i");
  spot.style.inset = [top / height, 1 - right / width, 1 - bottom / height, left / width].map((share) => `${100 * share}%`).join(" ");
  spot.hidden = false;
}

const nameOf = (node) => node.kind ?? "cell";

// The part that holds the open one, with its path: a span's block or cell, or a cell's table.
const outer = () => holdersOf(open.page, open.path).slice(0, 1).find(([holder]) => holder.spans || holder.rows);

// The path to the marker of the item that the open block begins.
function markerPath() {
  const path = [...open.path.slice(0, -2), "marker"];
  return open.path.at(-1) === 0 && typeof nodeAt(open.page, path) === "string" ? path : null;
}

function fillIn() {
  const { page, node, draft } = open;
  const [holder] = outer() ?? [];
  $("source").hidden = $("copy-source").hidden = node.kind === "table";
  $("source").value = draft ? textOf(draft.cells) : (node.latex ?? node.text ?? "");
  $("source").ariaLabel = node.kind === "formula" ? "Its LaTeX" : "Its text";
  $("source").classList.toggle("prose", Boolean(draft));
  $("label").parentNode.hidden = !(node.display || markerPath());
  $("label-name").textContent = node.display ? "Number" : "Marker";
  $("label").value = markerPath() ? nodeAt(page, markerPath()) : node.numbers?.join(",") || (node.number ?? "");
  $("level").hidden = !["paragraph", "heading"].includes(node.kind);
  $("level").value = Math.min(node.level ?? 0, $("level").length - 1);
  $("to-maths").hidden = !draft;
  $("to-text").hidden = node.kind !== "formula";
  $("to-outer").hidden = !holder;
  $("to-outer").textContent = holder ? `The whole ${nameOf(holder)}` : "";
  $("delete-row").hidden = !holder?.rows?.flat().every((cell) => cell.row_span === 1);
}

function stateOf(node) {
  if (!node) return "";
  if (isBroken(node)) return `It does not typeset: ${faultOf(node.latex, node.display)}`;
  if (node.state) return node.state;
  if (node.kind !== "formula" && !isUnsure(node)) return open.draft ? "Maths goes between dollars. Type \\$ for a dollar." : "";
  return `Confidence ${Math.round(100 * node.confidence)}%${node.verified ? ", and it has the PDF's own symbols" : ""}`;
}

const canBeChecked = (node) => isUnsure(node) && !isBroken(node);

function refresh() {
  const [first] = open.nodes;
  $("part-state").textContent = stateOf(first);
  $("is-right").hidden = !open.nodes.some(canBeChecked);
  for (const node of open.nodes) elementOf(node).setAttribute("aria-current", true);
  if (!first) return;
  elementOf(first).style.scrollMarginBottom = `${$("part-editor").offsetHeight + 24}px`;
  elementOf(first).scrollIntoView({ block: "nearest", inline: "nearest" });
}

// All changes from opening to closing are one step to undo.
function commit(page) {
  if (!open.isChanged) beginStep(open.result, open.page);
  open.isChanged = true;
  open.result.pages[page.number] = page;
  open.onEdit();
}

function edited(nodes = open.nodes) {
  const page = markerPath() ? replaced(open.page, markerPath(), [$("label").value.trim()]) : open.page;
  commit(replaced(page, open.path, (open.nodes = nodes)));
  refresh();
}

// The block or cell that has these spans in place of its own. A figure or a failed page becomes a paragraph.
function holding(spans) {
  const [node] = open.nodes;
  if (node.spans) return { ...node, spans };
  return spans.length === 1 && spans[0] === node.picture ? node : { kind: "paragraph", places: node.places, spans };
}

function typed() {
  const [{ node, place }, text] = [open, $("source").value];
  if (!open.draft) return edited([node.kind === "code" ? { ...node, text } : withLatex(open.nodes[0], text)]);
  const spans = spansOf((open.draft = retyped(open.draft, text)), place);
  edited(node.kind === "text" ? spans : [holding(spans)]);
}
$("source").oninput = typed;

$("label").oninput = () => {
  if (!open.node.display) return edited();
  const numbers = $("label").value.split(",").map((number) => number.trim().replace(/^\((.*)\)$/, "$1"));
  edited([{ ...open.nodes[0], number: numbers.filter(Boolean).join(", ") || null, numbers: numbers.length > 1 && open.node.numbers.length ? numbers : [] }]);
};

$("level").onchange = () => {
  const [{ places, spans }, level] = [open.nodes[0], +$("level").value];
  edited([level ? { kind: "heading", places, spans, level } : { kind: "paragraph", places, spans }]);
};

function reopen(path) {
  const { result, page, onEdit } = open;
  openEditor(result, { page: result.pages[page.number], path }, onEdit);
}
$("to-outer").onclick = () => reopen(outer()[1]);

// What is selected becomes a formula in its line. With no selection all does, and a paragraph becomes a display.
$("to-maths").onclick = () => {
  const { selectionStart, selectionEnd, value } = $("source");
  const [from, to] = selectionStart < selectionEnd ? [selectionStart, selectionEnd] : [0, value.length];
  const [start, end] = [to - value.slice(from, to).trimStart().length, from + value.slice(from, to).trimEnd().length];
  if (start >= end) return complain("There is no text to make maths of.");
  const latex = latexOf(open.draft.cells.slice(start, end));
  const [{ kind, places }] = open.nodes;
  if (kind === "paragraph" && selectionStart === selectionEnd) {
    commit(replaced(open.result.pages[open.page.number], open.path, [{ kind: "display", places, formula: { ...newFormula(open.place, latex), display: true, numbers: [] } }]));
    return reopen([...open.path, "formula"]);
  }
  $("source").setRangeText(`$${latex}$`, start, end, "end");
  typed();
  focus();
};

$("to-text").onclick = () => {
  const [{ latex, number }] = open.nodes;
  const [[holder, holderPath]] = holdersOf(open.page, open.path);
  const text = { kind: "text", text: plainText(latex) + (number ? ` (${number})` : "") };
  if (holder.kind === "display") commit(replaced(open.page, holderPath, [{ kind: "paragraph", places: holder.places, spans: [text] }]));
  else commit(replaced(open.page, open.path, [text]));
  reopen(holderPath);
};

function remove(path) {
  const isCell = nameOf(nodeAt(open.page, path)) === "cell" && path === open.path;
  commit(isCell ? replaced(open.page, [...path, "spans"], [[]]) : without(open.page, path));
  closeEditor();
  $("undo-edit").focus({ preventScroll: true });
  say("Deleted. Undo brings it back.");
}
$("delete").onclick = () => remove(open.path);
$("delete-row").onclick = () => remove(open.path.slice(0, -1));

function check() {
  if (open.nodes.some(canBeChecked)) edited(open.nodes.map((node) => (canBeChecked(node) ? checked(node) : node)));
}
$("is-right").onclick = () => {
  check();
  focus();
};

// Opens the next doubtful part after the open one, or else the first. Returns whether there was one.
export function openNextDoubt(result, onEdit) {
  const doubts = pagesOf(result).flatMap(doubtsOn).filter(({ node }) => !open?.nodes.includes(node));
  const next = doubts.find(({ page, path }) => open && isBefore([open.page.number, ...open.path], [page.number, ...path])) ?? doubts[0];
  if (next) openEditor(result, next, onEdit);
  return Boolean(next);
}
$("next-doubt").onclick = () => openNextDoubt(open.result, open.onEdit) || say("Nothing else is doubtful.");

function finish() {
  const [node] = open.nodes;
  closeEditor();
  if (node) elementOf(node).closest("button, [tabindex]").focus({ preventScroll: true });
}
$("edited").onclick = finish;

// The edit can still be redone.
function restore() {
  if (open.isChanged) step(open.result, "undo");
  open.nodes = [open.node];
  open.onEdit();
  finish();
}

// Prose is corrected while reading it, so there Enter leads nowhere else.
function accept() {
  const leadsOn = open.node.kind === "formula" || isUnsure(open.node);
  check();
  if (!(leadsOn && openNextDoubt(open.result, open.onEdit))) finish();
}

$("part-editor").onkeydown = (event) => {
  const isInField = event.target.matches("input") || event.target === $(open.node.kind === "table" ? "edited" : "source");
  const isEnter = event.key === "Enter" && isInField && !event.shiftKey && open.node.kind !== "code";
  if (event.isComposing || !(isEnter || event.key === "Escape")) return;
  event.preventDefault();
  if (isEnter) accept();
  else restore();
};

$("copy-source").onclick = () =>
  put($("source").value).then(
    () => say("Copied."),
    (error) => complain(`Copying failed: ${error.message}.`),
  );
