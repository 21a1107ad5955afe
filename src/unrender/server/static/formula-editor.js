// Edits one formula of a document, below a cut-out of it. Its place in the text is the preview.

import { drawFormula } from "./blocks.js";
import { put } from "./clipboard.js";
import { $, complain, say } from "./dom.js";
import { isUnsure } from "./result.js";

const MARGIN = 0.004; // of the page's width, around the cut-out

export let place = null; // the formula, its button and page, and the page's picture with a spot to mark
let onEdit = () => {};

export function openEditor(chosen, edited) {
  closeEditor();
  [place, onEdit] = [chosen, edited];
  const { formula, button, page, url, spot } = place;
  const [width, height] = page.size;
  const [left, top, right, bottom] = formula.box.map((side, index) => side + (index < 2 ? -MARGIN : MARGIN) * width);
  $("cut-out").toggleAttribute("hidden", !url);
  if (url) {
    $("cut-out").setAttribute("viewBox", [left, top, right - left, bottom - top].join(" "));
    $("cut-out").style.width = `${(900 * (right - left)) / width}px`;
    for (const [name, value] of Object.entries({ href: url, width, height })) $("cut-out").firstChild.setAttribute(name, value);
    spot.style.inset = [top / height, 1 - right / width, 1 - bottom / height, left / width].map((share) => `${100 * share}%`).join(" ");
    spot.hidden = false;
  }
  button.setAttribute("aria-current", true);
  $("formula").value = formula.latex;
  $("formula-editor").hidden = false;
  refresh();
  $("formula").focus({ preventScroll: true });
  button.style.scrollMarginBottom = `${$("formula-editor").offsetHeight + 24}px`;
  button.scrollIntoView({ block: "nearest" });
}

export function closeEditor() {
  place?.button.removeAttribute("aria-current");
  if (place?.spot) place.spot.hidden = true;
  place = null;
  $("formula-editor").hidden = true;
}

function refresh() {
  const { formula, button } = place;
  drawFormula(formula, button);
  const confidence = `Confidence ${Math.round(100 * formula.confidence)}%${formula.verified ? ", and it has the PDF's own symbols" : ""}`;
  $("formula-state").textContent = formula.state ?? confidence;
  $("is-right").hidden = !isUnsure(formula);
}

function settle(fields) {
  Object.assign(place.formula, { confidence: 1, ...fields });
  refresh();
  onEdit();
  $("formula").focus({ preventScroll: true });
}
$("formula").oninput = () => settle({ latex: $("formula").value, verified: null, state: "Edited" });
$("is-right").onclick = () => settle({ state: "Checked" });

function finish() {
  const { button } = place;
  closeEditor();
  button.focus({ preventScroll: true });
}
$("edited").onclick = finish;
$("formula-editor").onkeydown = (event) => {
  const isEnter = event.key === "Enter" && event.target === $("formula") && !event.shiftKey && !event.isComposing;
  if (!isEnter && event.key !== "Escape") return;
  event.preventDefault();
  finish();
};

$("copy-formula").onclick = () =>
  put($("formula").value).then(
    () => say("Copied LaTeX."),
    (error) => complain(`Copying failed: ${error.message}.`),
  );
