// Spans as text to type in: prose, with maths between dollars. Each character remembers the span that it came from,
// so styles, links, pictures and the marks of notes outlast an edit without any markup for them.

import { isUnsure } from "./doubts.js";
import { changeBetween } from "./latex.js";

const PICTURE = "▣";

function sourceOf(span) {
  if (span.kind === "text") return span.text.replaceAll("$", "\\$");
  return span.kind === "formula" ? `$${span.latex}$` : (span.mark ?? PICTURE);
}

export function draftOf(spans) {
  const cells = spans.flatMap((span) => {
    const source = sourceOf(span);
    const isEdge = (index) => span.kind === "formula" && [0, source.length - 1].includes(index);
    return source.split("").map((character, index) => ({ character, span, isEdge: isEdge(index) }));
  });
  return { spans, cells };
}

export const textOf = (cells) => cells.map(({ character }) => character).join("");

// What is typed takes the style of the prose that it replaces or follows.
export function retyped({ spans, cells }, text) {
  const { start, end, shift } = changeBetween(textOf(cells), text);
  const near = [...cells.slice(start, end), cells[start - 1], cells[end]].find((cell) => cell?.style || cell?.span?.kind === "text");
  const style = near?.style ?? near?.span;
  const typed = text.slice(start, end + shift).split("").map((character) => ({ character, style }));
  return { spans, cells: [...cells.slice(0, start), ...typed, ...cells.slice(end)] };
}

// The index of the dollar that closes the one at `start`, or -1. No dollar reaches into a formula that still has both
// of its own, so one that is being typed upsets no others.
function closing(cells, start) {
  const partnerOf = (at) => (cells[at].isEdge ? cells.findIndex((cell, index) => index > at && cell.isEdge && cell.span === cells[at].span) : -1);
  if (partnerOf(start) >= 0) return partnerOf(start);
  for (let at = start + 1; at < cells.length && partnerOf(at) < 0; at++) {
    if (cells[at].character === "$" && !isEscaped(cells, at)) return at > start + 1 ? at : -1;
  }
  return -1;
}

const isEscaped = (cells, at) => cells[at]?.character === "$" && !cells[at].isEdge && cells[at - 1]?.character === "\\";

export const withLatex = (formula, latex) => (latex === formula.latex ? formula : { ...formula, latex, confidence: 1, verified: null, state: "Edited" });

// A formula that was typed has no box of its own, and gets that of its block.
export const newFormula = ({ page, box }, latex) => withLatex({ kind: "formula", page, box, display: false }, latex);

export function spansOf({ spans: originals, cells }, place) {
  const [parts, unused] = [[], new Set(originals)]; // a part is a span, or a run of prose as a style and its text
  const claim = (test) => [[...unused].find(test)].find((span) => unused.delete(span));
  for (let at = 0; at < cells.length; at++) {
    const { character, span, style = span?.kind === "text" ? span : undefined } = cells[at];
    const end = character === "$" && !isEscaped(cells, at) ? closing(cells, at) : -1;
    const picture = character === PICTURE && claim((other) => other.kind === "picture" && other === (span ?? other));
    if (end >= 0) {
      const latex = textOf(cells.slice(at + 1, end));
      const own = claim((other) => other.kind === "formula" && (span ? other === span : other.latex === latex));
      parts.push(own ? withLatex(own, latex) : newFormula(place, latex));
      at = end;
    } else if (picture) parts.push(picture);
    else if (span?.kind === "notemark") parts.push(...(unused.delete(span) ? [span] : []));
    else if (isEscaped(cells, at + 1)) continue;
    else if (parts.length && !parts.at(-1).kind && parts.at(-1).style === style) parts.at(-1).text += character;
    else parts.push({ style, text: character });
  }
  return parts.map((part) => (part.kind ? part : proseOf(part)));
}

// A doubtful word is a span of its own, so an edit of it settles just that word.
function proseOf({ style, text }) {
  if (style?.text === text) return style;
  return { ...style, kind: "text", text, ...(style && isUnsure(style) && { confidence: 1 }) };
}

// The LaTeX that shows a stretch of a draft as it is: without its dollars, and with no sign taken for markup.
export const latexOf = (cells) =>
  cells
    .map(({ character, span, isEdge }, at) => {
      if (span?.kind === "formula") return isEdge ? "" : character;
      if (character === "$") return isEscaped(cells, at) ? "$" : "";
      return /[%#&]/.test(character) && cells[at - 1]?.character !== "\\" ? `\\${character}` : character;
    })
    .join("")
    .trim();
