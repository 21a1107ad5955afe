// Has results read, a few at a time, so that one slow picture does not hold up the rest.

import { CutOff, preview, read, readDocument } from "./api.js";
import { bytesOf, mayHavePages } from "./files.js";
import { CANCELLED, isFailure, isPending } from "./result.js";
import { results, shown, update } from "./results.js";
import { newId } from "./storage.js";

const AT_ONCE = 3; // of a browser's six connections; copying and turning pages need some too
export const thisTab = newId();
const running = new Map(); // from a result to its AbortController

const isDue = (result) => isPending(result) && result.tab === thisTab && results.includes(result);

// Ends the reads that are no longer wanted here, and begins others.
export function readPending() {
  for (const [result, controller] of running) {
    if (isDue(result)) continue;
    controller.abort();
    running.delete(result);
  }
  for (const result of [shown, ...results]) {
    if (running.size < AT_ONCE && result && isDue(result) && !running.has(result)) run(result);
  }
}

export function cancel(...chosen) {
  for (const result of chosen.filter(isPending)) update(result, { error: CANCELLED });
  readPending();
}

// A document goes on with the pages that it lacks.
export function resume(result, fields) {
  const error = result.file ? null : "the browser could not keep the file, so give it again";
  update(result, { ...fields, tab: thisTab, isCutOff: false, error });
  readPending();
}

async function run(result) {
  const controller = new AbortController();
  const { signal } = controller;
  running.set(result, controller);
  const [fields] = await Promise.all([answerFor(result, signal), drawPicture(result, signal)]);
  if (signal.aborted) return;
  running.delete(result);
  update(result, fields);
  readPending();
}

async function answerFor(result, signal) {
  try {
    const reply = result.isDocument ? { is_document: true } : await read(result.file, result.place, result.asFormula, signal);
    signal.throwIfAborted();
    if (reply.is_document) return await readPages(result, signal);
    const { latex, confidence, doubts, number, warning, candidates } = reply;
    return { latex, doubts, number, warning, readings: [{ latex, confidence, doubts }, ...candidates] };
  } catch (error) {
    return { error: error.message, isCutOff: error instanceof CutOff };
  }
}

// Only a page that is missing or has failed is read, so no edit is overwritten.
async function readPages(result, signal) {
  if (!result.numbers) update(result, { isDocument: true, hasPages: mayHavePages(result.file), numbers: [], pages: {}, pictures: {} });
  const has = (number) => result.pages[number] && !isFailure(result.pages[number]);
  const fields = { ...result.place, skip: Object.keys(result.pages).filter(has).join() };
  for await (const { numbers = result.numbers, page, picture } of readDocument(result.file, fields, signal)) {
    signal.throwIfAborted();
    if (page && !has(page.number)) result.pages[page.number] = page;
    if (picture) result.pictures[page.number] = new Blob([bytesOf(picture)], { type: "image/jpeg" });
    update(result, { numbers });
  }
  return { isWhole: true };
}

// The server draws what a browser cannot, such as HEIC, SVG, TIFF and PDF.
async function drawPicture(result, signal) {
  if (result.picture) return;
  const { file, place } = result;
  const isDrawable = !mayHavePages(file) && (await createImageBitmap(file).then((bitmap) => bitmap.close() ?? true, () => false));
  const picture = isDrawable ? file : await preview(file, place.page ?? 1, signal).then(({ image }) => image, () => null); // reading says what is wrong
  if (picture && !signal.aborted) update(result, { picture });
}
