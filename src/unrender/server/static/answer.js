// One result: the picture, its answer typeset, the editor with its marks, and the other readings.

import { showDocument } from "./document.js";
import { $, element, sentence, urlOf } from "./dom.js";
import { markedSource, spansAfterEdit, typeset } from "./latex.js";
import { confidenceOf, isDoubtful, isPending, pagesOf, readingOf } from "./result.js";

let result = null;
let onEdit = () => {};

export function showAnswer(shown, edited) {
  [result, onEdit] = [shown, edited];
  $("result").hidden = !result;
  showDocument(result ?? {}, afterEdit);
  if (!result) return;
  const hasText = pagesOf(result).length > 0;
  $("outcome").classList.toggle("wide", hasText);
  $("name").textContent = result.name;
  $("picture").hidden = !result.picture;
  $("picture").parentNode.hidden = hasText;
  if (result.picture && $("picture").src !== urlOf(result.picture)) $("picture").src = urlOf(result.picture);
  $("crop").hidden = !(result.file && result.picture);
  $("as-document").hidden = !result.file || result.isDocument || isPending(result);
  $("as-formula").hidden = !(result.file && result.numbers?.length === 1);
  $("cancel").hidden = !isPending(result);
  $("again").hidden = !(result.file && result.error);
  $("again").textContent = hasText ? "Go on reading" : "Read again";
  $("error").hidden = !result.error;
  $("error").textContent = result.error ? sentence(result.error) : "";
  $("number").hidden = !result.number;
  $("number").textContent = `Equation (${result.number})`;
  $("unread").hidden = !result.warning;
  $("unread").textContent = result.warning ? sentence(result.warning) : "";
  $("answer").hidden = !result.readings;
  if (result.readings) listReadings();
  refresh();
}

function afterEdit() {
  refresh();
  onEdit(result);
}

// The first reading is listed, last, only while it is not the one in the editor. So no button ever moves.
function listReadings() {
  const [first, ...others] = result.readings;
  $("candidates").replaceChildren(...[...others, first].map(candidate));
  $("latex").value = result.latex;
}

function candidate(reading) {
  const spans = reading.differences ?? [];
  const button = element("button", typeset(reading.latex, element("span"), { spans }));
  button.append(element("code", ...markedSource(reading.latex, spans)));
  button.value = reading.latex;
  button.onclick = () => {
    const { latex, doubts } = result;
    if (!readingOf(result) && latex.trim()) result.readings.push({ latex, doubts }); // an edit is kept
    Object.assign(result, { latex: reading.latex, doubts: reading.doubts });
    listReadings();
    refresh();
    onEdit(result);
    const chosen = [...$("candidates").children].find((other) => other.value === reading.latex);
    (chosen.hidden ? $("preview") : chosen).focus({ preventScroll: true });
  };
  return button;
}

function refresh() {
  $("confidence").textContent = confidenceOf(result);
  $("confidence").classList.toggle("low", isDoubtful(result));
  if (!result.readings) return;
  const { latex, doubts, readings } = result;
  for (const button of $("candidates").children) button.setAttribute("aria-current", button.value === latex);
  $("candidates").lastChild.hidden = readings[0].latex === latex;
  $("others").hidden = readings.length === 1 && readings[0].latex === latex;
  for (const button of $("copies").querySelectorAll("button")) button.disabled = !latex.trim();
  typeset(latex, $("preview"), { displayMode: true });
  fit();
  document.fonts.ready.then(fit);
  $("marks").replaceChildren(...markedSource(latex, doubts), "\n");
  $("legend").hidden = !doubts.length;
}

// A wide formula gets smaller type, as far as that stays legible. Beyond that it scrolls.
function fit() {
  const preview = $("preview");
  preview.style.fontSize = "";
  const share = (preview.clientWidth - 16) / (preview.scrollWidth - 8);
  if (preview.scrollWidth > preview.clientWidth) preview.style.fontSize = `${1.25 * Math.max(share, 0.5)}rem`;
}
addEventListener("resize", fit);

$("latex").oninput = () => {
  const latex = $("latex").value;
  Object.assign(result, { latex, doubts: spansAfterEdit(result.doubts, result.latex, latex) });
  afterEdit();
};

// Light ink on a transparent picture needs a dark backdrop.
$("picture").onload = () => {
  const context = Object.assign(element("canvas"), { width: 64, height: 64 }).getContext("2d");
  context.drawImage($("picture"), 0, 0, 64, 64);
  const { data } = context.getImageData(0, 0, 64, 64);
  let lightness = 0;
  for (let at = 0; at < data.length; at += 4) lightness += (data[at + 1] - 128) * data[at + 3];
  $("picture").classList.toggle("light", lightness > 0 && data.some((value, at) => at % 4 === 3 && value < 255));
};
