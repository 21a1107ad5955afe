// Has results read, a few at a time, so that one slow picture does not hold up the rest.

import { preview, read, readDocument } from "./api.js";
import { bytesOf, mayHavePages } from "./files.js";
import { CANCELLED, isPending } from "./result.js";
import { results, shown, update } from "./results.js";
import { keepPicture } from "./storage.js";

const AT_ONCE = 3; // of a browser's six connections; copying and turning pages need some too
const running = new Map(); // from a result to its AbortController

export function readPending() {
  for (const result of [shown, ...results]) {
    if (running.size < AT_ONCE && result && isPending(result) && !running.has(result)) run(result);
  }
}

export function cancel(...chosen) {
  for (const result of chosen.filter(isPending)) {
    running.get(result)?.abort();
    running.delete(result);
    update(result, { error: CANCELLED });
  }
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
    if (reply.is_document) return await readPages(result, signal);
    const { latex, confidence, doubts, number, warning, candidates } = reply;
    return { latex, doubts, number, warning, readings: [{ latex, confidence, doubts }, ...candidates] };
  } catch (error) {
    return { error: error.message };
  }
}

async function readPages(result, signal) {
  const [pages, pictures] = [[], {}];
  update(result, { isDocument: true, hasPages: mayHavePages(result.file), pages, pictures });
  for await (const { total = result.total, page, picture } of readDocument(result.file, result.place, signal)) {
    if (page) pages.push(page);
    if (picture) pictures[page.number] = URL.createObjectURL(new Blob([bytesOf(picture)], { type: "image/jpeg" }));
    update(result, { total });
  }
  return { isWhole: true };
}

// The server draws what a browser cannot, such as HEIC, TIFF and PDF, or will not let a script copy, such as some SVG.
function drawPicture(result, signal) {
  const use = (image) => {
    signal.throwIfAborted();
    keepPicture(result, image);
    update(result, { url: image.src });
  };
  return loaded(result.url ?? URL.createObjectURL(result.file))
    .then(use)
    .catch(() => preview(result.file, 1, signal).then(({ url }) => loaded(url)).then(use))
    .catch(() => {}); // reading says what is wrong with it
}

function loaded(src) {
  return new Promise((resolve, onerror) => {
    const image = Object.assign(new Image(), { onload: () => resolve(image), onerror, src });
  });
}
