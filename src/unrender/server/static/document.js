// A document: each page's picture beside what was read from it.

import { drawBlocks, nodeOf } from "./blocks.js";
import { $, element, say, sentence, urlOf } from "./dom.js";
import { doubtsOn } from "./doubts.js";
import { offerDownloads } from "./downloads.js";
import { closeEditor, isEditing, openEditor, openNextDoubt } from "./editor.js";
import { pagesOf } from "./result.js";
import { pathTo, walk } from "./tree.js";
import { historyOf, step } from "./undo.js";

let result = null;
let onEdit = () => {};
const sheets = new Map(); // from a page's number to its `article`, and the `page` that this shows

export function showDocument(shown, changed) {
  if (shown !== result) {
    closeEditor();
    sheets.clear();
    $("sheets").replaceChildren();
    $("chosen").value = shown.place?.pages ?? "";
  }
  [result, onEdit] = [shown, changed];
  $("choice").hidden = !(result.isDocument && result.file && result.hasPages && !result.place.page);
  draw();
}

// Only the pages that are new or changed are drawn.
function draw(isOwnEdit = false) {
  const pages = pagesOf(result);
  $("document").hidden = !pages.length;
  for (const [number, { article, page }] of sheets) {
    if (page !== result.pages[number] && !isOwnEdit && isEditing(page)) closeEditor(); // another tab has changed it
    if (result.numbers.includes(number)) continue;
    if (isEditing(page)) closeEditor();
    article.remove();
    sheets.delete(number);
  }
  for (const [index, page] of pages.entries()) {
    if (!sheets.has(page.number)) {
      sheets.set(page.number, { article: drawSheet(page) });
      $("sheets").insertBefore(sheets.get(page.number).article, $("sheets").children[index] ?? null);
    }
    drawText(sheets.get(page.number), page);
  }
  const warnings = [...new Set(pages.flatMap((page) => page.warnings))];
  $("warnings").textContent = warnings.map(sentence).join(" ");
  $("warnings").hidden = !warnings.length;
  offerDownloads(result, edit);
  $("to-doubt").hidden = $("next-doubt").hidden = !pages.some((page) => doubtsOn(page).length);
  for (const direction of ["undo", "redo"]) $(`${direction}-edit`).disabled = !historyOf(result)[direction].length;
}

function edited() {
  draw(true);
  onEdit(result);
}

const edit = (part, caret) => openEditor(result, part, edited, caret);

// The number of the topmost page in view.
export const pageInView = () => pagesOf(result).find(({ number }) => $(`page-${number}`).getBoundingClientRect().bottom > 150)?.number;

function drawText(sheet, page) {
  if (sheet.page === page) return;
  const blocks = drawBlocks(page, !sheet.page);
  const nothing = Object.assign(element("p", "Nothing is on this page."), { className: "quiet" });
  sheet.article.querySelector(".typeset").replaceChildren(...(blocks.length ? blocks : [nothing]));
  sheet.page = page;
}

function drawSheet({ number, size }) {
  const title = Object.assign(element("h3", `Page ${number}`), { hidden: !result.hasPages });
  const read = Object.assign(element("div"), { className: "typeset" });
  read.onclick = read.onkeydown = (event) => editChosen(result.pages[number], event);
  const article = Object.assign(element("article", title, read), { id: `page-${number}` });
  if (!result.pictures[number]) return article;
  const image = Object.assign(element("img"), { loading: "lazy", src: urlOf(result.pictures[number]), alt: `Page ${number}, as it was given` });
  image.style.aspectRatio = size.join("/");
  image.onclick = ({ offsetX, offsetY }) => editAt(result.pages[number], ...[offsetX, offsetY].map((offset) => (offset * size[0]) / image.clientWidth));
  read.before(Object.assign(element("div", image, Object.assign(element("i"), { hidden: true })), { className: "original" }));
  return article;
}

// A click that follows a link, or that ends a selection of text, opens nothing.
function editChosen(page, event) {
  const part = event.target.closest("a, button, [tabindex]");
  if (!part || part.matches("a") || (event.type === "keydown" && event.key !== "Enter")) return;
  const { isCollapsed, anchorNode, anchorOffset } = getSelection();
  if (event.type === "click" && !isCollapsed && part.contains(anchorNode) && !part.matches("button")) return;
  event.preventDefault();
  const span = nodeOf(anchorNode?.parentElement?.closest(".text"));
  edit({ page, path: pathTo(page, nodeOf(part)) }, span && { span, offset: anchorOffset });
}

// Opens the smallest formula or block at a point of the page.
function editAt(page, x, y) {
  const parts = [...walk(page)].filter(([node]) => !["furniture", "display", "picture"].includes(node.kind));
  const boxes = parts.flatMap(([node, path]) => (node.box ? [node] : (node.places ?? [])).map(({ box }) => ({ box, path })));
  const hits = boxes.filter(({ box }) => box[0] <= x && x <= box[2] && box[1] <= y && y <= box[3]);
  if (hits.length) edit({ page, path: hits.sort((a, b) => area(a.box) - area(b.box))[0].path });
}

const area = ([left, top, right, bottom]) => (right - left) * (bottom - top);

$("to-doubt").onclick = () => openNextDoubt(result, edited);

function travel(direction) {
  closeEditor();
  const page = step(result, direction);
  if (!page) return;
  edited();
  say(`${direction === "undo" ? "Undid" : "Redid"} an edit${result.hasPages ? ` on page ${page.number}` : ""}.`);
}
$("undo-edit").onclick = () => travel("undo");
$("redo-edit").onclick = () => travel("redo");

// A field undoes its own typing.
addEventListener("keydown", (event) => {
  const direction = { z: event.shiftKey ? "redo" : "undo", y: "redo" }[event.key?.toLowerCase()];
  if (!direction || !(event.ctrlKey || event.metaKey) || $("document").hidden || event.target.matches("textarea, input")) return;
  event.preventDefault();
  travel(direction);
});
