// LaTeX on the page, typeset or as source, with some spans marked.

import { element } from "./dom.js";

const options = () => ({ strict: false, maxSize: 50, macros: { "\\textsc": "\\text" } }); // KaTeX adds to the macros

// The text in pieces, in which each of `spans` is what `wrap` makes of it.
function pieces(text, spans, wrap) {
  const found = [];
  let done = 0;
  for (const { start, end } of spans) {
    if (start < done) continue;
    found.push(text.slice(done, start), wrap(text.slice(start, end)));
    done = end;
  }
  return [...found, text.slice(done)];
}

export const markedSource = (latex, spans) => pieces(latex, spans, (text) => element("mark", text));

// Only the model's own readings have `spans`, so what a user types is never trusted.
export function typeset(latex, into, { displayMode = false, isInLine = false, spans = [] } = {}) {
  const marked = pieces(latex, spans, (text) => `\\htmlClass{differs}{${text}}`).join("");
  const trust = ({ command }) => spans.length > 0 && command === "\\htmlClass";
  into.classList.remove("error");
  try {
    katex.render(isInLine ? marked : `\\displaystyle ${marked}`, into, { ...options(), displayMode, trust });
  } catch (error) {
    if (spans.length) return typeset(latex, into, { displayMode }); // such as a delimiter, which cannot be wrapped
    into.classList.add("error");
    into.textContent = error.rawMessage ?? error.message;
  }
  return into;
}

// Why the LaTeX does not typeset, or "" if it does.
export function faultOf(latex, displayMode) {
  try {
    katex.__parse(latex, { ...options(), displayMode });
    return "";
  } catch (error) {
    return error.rawMessage ?? error.message;
  }
}

// The characters that a formula shows, or its LaTeX if it does not typeset.
export function plainText(latex) {
  if (faultOf(latex, true)) return latex;
  const shown = typeset(latex, element("span"), { displayMode: true }).querySelector("semantics").firstChild.textContent;
  return shown.replace(/[\u200b\u2061-\u2064]/g, "").replace(/\s+/g, " ");
}

// The stretch of `before` that an edit replaced, and by how much the text grew.
export function changeBetween(before, after) {
  let [head, tail] = [0, 0];
  const shorter = Math.min(before.length, after.length);
  while (head < shorter && before[head] === after[head]) head++;
  while (tail < shorter - head && before.at(-1 - tail) === after.at(-1 - tail)) tail++;
  return { start: head, end: before.length - tail, shift: after.length - before.length };
}

// Marks outside the edited stretch move with their text; those inside it are settled.
export function spansAfterEdit(spans, before, after) {
  const { start, end, shift } = changeBetween(before, after);
  return spans
    .filter((span) => span.end <= start || span.start >= end)
    .map((span) => (span.end <= start ? span : { start: span.start + shift, end: span.end + shift }));
}
