// The edits of each document, to be undone and redone. A step is the page as it was before.

const histories = new WeakMap();

export const historyOf = (result) => histories.get(result) ?? histories.set(result, { undo: [], redo: [] }).get(result);

export const forgetHistory = (result) => histories.delete(result);

export function beginStep(result, page) {
  historyOf(result).undo.push(page);
  historyOf(result).redo.length = 0;
}

// `direction` is "undo" or "redo". Returns the page that came back, if there was one.
export function step(result, direction) {
  const page = historyOf(result)[direction].pop();
  if (!page) return null;
  historyOf(result)[direction === "undo" ? "redo" : "undo"].push(result.pages[page.number]);
  return (result.pages[page.number] = page);
}
