// What can be said of a result. It is a plain object, with these fields:
//   id, name, batch    a batch is what was given at once, and whatever came while that was being read
//   file, place        what to send, and the page and region in it
//   picture            the blob to show
//   tab                the tab that reads it
//   error, isCutOff    why there is no answer, and whether that is the connection; or else, once it is read:
//   readings, number   the answer, then other readings and earlier edits; the equation's number
//   warning            why a part of the formula was not read
//   latex, doubts      what is in the editor, and the spans to mark there
//   asFormula          whether it is to be read as one formula, even if it looks like prose
// A document has these in place of the last three lines:
//   isDocument, hasPages    whether the file may have more than one page
//   numbers, isWhole        those of the chosen pages, and whether all of them have come
//   pages, pictures         each page that was ever read, as it is after its edits, and its picture; by its number

import { counted } from "./dom.js";
import { LOW, doubtsOn, formulasOn } from "./doubts.js";
import { faultOf } from "./latex.js";

export const CANCELLED = "reading was cancelled";

export const isRead = (result) => Boolean(result.readings || result.isWhole);

export const isPending = (result) => !isRead(result) && !result.error;

export const hasFailed = (result) => Boolean(result.error) && result.error !== CANCELLED;

export const readingOf = (result) => result.readings?.find((reading) => reading.latex === result.latex);

// The chosen pages that have been read, in order.
export const pagesOf = ({ numbers = [], pages }) => numbers.flatMap((number) => pages[number] ?? []);

export const isFailure = (page) => page.tree.some((block) => block.kind === "error");

const isBroken = (result) => Boolean(result.readings && !readingOf(result) && faultOf(result.latex, true));

export const isDoubtful = (result) => pagesOf(result).some((page) => doubtsOn(page).length) || readingOf(result)?.confidence < LOW || isBroken(result);

function tallyOf(result) {
  const [{ numbers, isWhole, error }, pages] = [result, pagesOf(result)];
  const unsure = pages.flatMap(doubtsOn).length;
  if (!isWhole && !error) return numbers.length > 1 ? `Reading page ${Math.min(pages.length + 1, numbers.length)} of ${numbers.length}…` : "Reading…";
  if (!pages.length) return "";
  const failed = pages.filter(isFailure).length;
  const read = pages.length === numbers.length ? counted(pages.length, "page") : `${pages.length} of ${numbers.length} pages`;
  return [read, failed && `${failed} failed`, counted(pages.flatMap(formulasOn).length, "formula"), unsure && `${unsure} to check`].filter(Boolean).join(", ");
}

export function confidenceOf(result) {
  if (result.numbers) return tallyOf(result);
  if (!result.readings) return result.error ? "" : "Reading…";
  const confidence = readingOf(result)?.confidence;
  if (confidence === undefined) return isBroken(result) ? "Edited: it does not typeset" : "Edited";
  return `Confidence ${Math.round(100 * confidence)}%${isDoubtful(result) ? ": check it" : ""}`;
}
