// One result: the picture, its answer typeset, the editor with its marks, the copy buttons and the other readings.

import { convert, preview } from "./api.js";
import { $, copy, element, say, sentence, typeset } from "./dom.js";

const LOW = 0.5;
let item = null;
let onEdit = () => {};

export const shownItem = () => item;

export function showAnswer(shown, edited) {
  [item, onEdit] = [shown, edited];
  $("result").hidden = false;
  $("name").textContent = item.name;
  $("picture").hidden = $("crop").hidden = !item.url;
  if (item.url) $("picture").src = item.url;
  $("error").hidden = !item.error;
  $("error").textContent = item.error ? sentence(item.error) : "";
  $("answer").hidden = !item.readings;
  $("confidence").textContent = item.readings || item.error ? "" : "Reading…";
  if (!item.readings) return;
  $("others").hidden = item.readings.length < 2;
  $("candidates").replaceChildren(...item.readings.map(candidate));
  $("latex").value = item.latex;
  refresh();
}

function candidate(reading) {
  const button = element("button", typeset(reading.latex, element("span"), false), element("code", reading.latex));
  button.onclick = () => {
    const { latex, doubts, readings } = item;
    if (!readings.some((other) => other.latex === latex)) readings.push({ latex, doubts }); // an edit is kept
    Object.assign(item, { latex: reading.latex, doubts: reading.doubts });
    showAnswer(item, onEdit);
    onEdit(item);
    $("latex").focus();
  };
  return button;
}

function refresh() {
  const { latex, doubts, readings } = item;
  const reading = readings.find((other) => other.latex === latex);
  const isLow = reading?.confidence < LOW;
  $("confidence").textContent = reading?.confidence >= 0 ? `Confidence ${Math.round(100 * reading.confidence)}%${isLow ? ": check it" : ""}` : "Edited";
  $("confidence").classList.toggle("low", isLow);
  [...$("candidates").children].forEach((button, index) => (button.hidden = readings[index] === reading));
  typeset(latex, $("preview"), true);
  fit();
  document.fonts.ready.then(fit);
  const pieces = [];
  let done = 0;
  for (const { start, end } of doubts) {
    if (start < done) continue;
    pieces.push(latex.slice(done, start), element("mark", latex.slice(start, end)));
    done = end;
  }
  $("marks").replaceChildren(...pieces, latex.slice(done) + "\n");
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

// Marks outside the edited stretch move with their text; those inside it are settled.
function afterEdit(doubts, before, after) {
  let [head, tail] = [0, 0];
  const shorter = Math.min(before.length, after.length);
  while (head < shorter && before[head] === after[head]) head++;
  while (tail < shorter - head && before.at(-1 - tail) === after.at(-1 - tail)) tail++;
  const shift = after.length - before.length;
  return doubts
    .filter(({ start, end }) => end <= head || start >= before.length - tail)
    .map((doubt) => (doubt.end <= head ? doubt : { start: doubt.start + shift, end: doubt.end + shift }));
}

$("latex").oninput = () => {
  const latex = $("latex").value;
  Object.assign(item, { latex, doubts: afterEdit(item.doubts, item.latex, latex) });
  refresh();
  onEdit(item);
};

// Some browsers allow copying only at the very click, so a conversion is kept: a second click needs no waiting.
let converted = {};

for (const button of $("copies").querySelectorAll("button")) {
  button.onclick = async () => {
    const [{ latex }, { format, hint = "" }] = [item, button.dataset];
    try {
      if (converted.latex !== latex) converted = { latex };
      const texts = converted;
      await copy(texts[format] ?? (texts[format] = await convert(latex, format)));
      say(`Copied ${button.textContent}. ${hint}`);
    } catch (error) {
      say(sentence(error.message));
    }
  };
}

// The server draws what a browser cannot, such as HEIC and TIFF.
$("picture").onerror = async () => {
  const failed = item;
  $("picture").hidden = true;
  if (failed.isRedrawn) return;
  failed.isRedrawn = true;
  failed.url = (await preview(failed.file, 1).catch(() => null))?.url;
  if (failed === item) showAnswer(item, onEdit);
};

// Light ink on a transparent picture needs a dark backdrop.
$("picture").onload = () => {
  const context = Object.assign(element("canvas"), { width: 64, height: 64 }).getContext("2d");
  context.drawImage($("picture"), 0, 0, 64, 64);
  const { data } = context.getImageData(0, 0, 64, 64);
  let lightness = 0;
  for (let at = 0; at < data.length; at += 4) lightness += (data[at + 1] - 128) * data[at + 3];
  $("picture").classList.toggle("light", lightness > 0);
};
