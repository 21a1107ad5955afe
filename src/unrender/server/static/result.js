// What can be said of a result. It is a plain object, with these fields:
//   id, name, batch    a batch is what was given at once, and whatever came while that was being read
//   file, place        what to send, and the page and region in it
//   url                the picture to show
//   error              why there is no answer; or else, once it is read:
//   readings, number   the answer, then other readings and earlier edits; the equation's number
//   warning            why a part of the formula was not read
//   latex, doubts      what is in the editor, and the spans to mark there
//   asFormula          whether it is to be read as one formula, even if it looks like prose
// A document has these in place of the last three lines:
//   isDocument, hasPages    whether the file may have more than one page
//   pages, total, isWhole   the pages so far, how many there will be, and whether all have come
//   pictures                the address of each page's picture, by its number

import { counted } from "./dom.js";

const LOW = 0.5;

export const CANCELLED = "reading was cancelled";

export const isRead = (result) => Boolean(result.readings || result.isWhole);

export const isPending = (result) => !isRead(result) && !result.error;

export const hasFailed = (result) => Boolean(result.error) && result.error !== CANCELLED;

export const readingOf = (result) => result.readings?.find((reading) => reading.latex === result.latex);

// Those in any part of a page's tree, in reading order.
export function formulasOf(part) {
  if (part?.kind === "formula") return [part];
  return part && typeof part === "object" ? Object.values(part).flatMap(formulasOf) : [];
}

export const isUnsure = (formula) => formula.confidence < LOW;

export const isDoubtful = (result) => (result.pages ? formulasOf(result.pages) : [readingOf(result) ?? {}]).some(isUnsure);

function tallyOf({ pages, total, isWhole, error }) {
  if (!isWhole && !error) return total > 1 ? `Reading page ${Math.min(pages.length + 1, total)} of ${total}…` : "Reading…";
  if (!pages.length) return "";
  const [formulas, failed] = [formulasOf(pages), pages.filter((page) => page.tree.some((block) => block.kind === "error")).length];
  const unsure = formulas.filter(isUnsure).length;
  const read = isWhole ? counted(total, "page") : `${pages.length} of ${total} pages`;
  return [read, failed && `${failed} failed`, counted(formulas.length, "formula"), unsure && `${unsure} to check`].filter(Boolean).join(", ");
}

export function confidenceOf(result) {
  if (result.pages) return tallyOf(result);
  if (!result.readings) return result.error ? "" : "Reading…";
  const confidence = readingOf(result)?.confidence;
  if (confidence === undefined) return "Edited";
  return `Confidence ${Math.round(100 * confidence)}%${isDoubtful(result) ? ": check it" : ""}`;
}
