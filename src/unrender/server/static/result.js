// What can be said of a result. It is a plain object, with these fields:
//   id, name, batch    a batch is what was given at once, and whatever came while that was being read
//   file, place        what to send, and the page and region in it
//   url                the picture to show
//   error              why there is no answer; or else, once it is read:
//   readings, number   the answer, then other readings and earlier edits; the equation's number
//   latex, doubts      what is in the editor, and the spans to mark there

const LOW = 0.5;

export const CANCELLED = "reading was cancelled";

export const isPending = (result) => !result.readings && !result.error;

export const hasFailed = (result) => Boolean(result.error) && result.error !== CANCELLED;

export const readingOf = (result) => result.readings?.find((reading) => reading.latex === result.latex);

export const isDoubtful = (result) => readingOf(result)?.confidence < LOW;

export function confidenceOf(result) {
  if (!result.readings) return result.error ? "" : "Reading…";
  const confidence = readingOf(result)?.confidence;
  if (confidence === undefined) return "Edited";
  return `Confidence ${Math.round(100 * confidence)}%${isDoubtful(result) ? ": check it" : ""}`;
}
