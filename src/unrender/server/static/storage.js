// Keeps results, edits and small copies of the pictures until the tab is closed, so that a reload loses nothing.

import { complain, element } from "./dom.js";
import { bytesOf } from "./files.js";
import { isPending } from "./result.js";

const [RESULT, PICTURE, SHOWN] = ["unrender.result.", "unrender.picture.", "unrender.shown"];
const MAX_SIDE = 1600;
const MAX_LOSSLESS = 200e3; // characters, of about five million that a tab may keep
const MAX_RESULT = 3e6;
const TOO_LONG = "the document was too long for the browser to keep";

let store = null;
try {
  store = sessionStorage;
} catch {
  // A browser that blocks cookies blocks this too.
}

const idsOf = (prefix) =>
  Object.keys(store ?? {})
    .filter((key) => key.startsWith(prefix))
    .map((key) => +key.slice(prefix.length))
    .sort((a, b) => a - b);

// When there is no room, the oldest pictures make way. Returns whether the text was stored.
function put(key, text) {
  for (;;) {
    try {
      store.setItem(key, text);
      return true;
    } catch {
      const [oldest] = idsOf(PICTURE);
      if (!oldest) return false;
      store.removeItem(PICTURE + oldest);
    }
  }
}

let hasWarned = false;

export function keep({ file, place, url, pictures, ...rest }) {
  const text = JSON.stringify(isPending(rest) ? { ...rest, pages: undefined } : rest);
  if (text.length < MAX_RESULT && put(RESULT + rest.id, text)) return;
  if (rest.pages) put(RESULT + rest.id, JSON.stringify({ id: rest.id, name: rest.name, batch: rest.batch, error: TOO_LONG }));
  if (hasWarned) return;
  hasWarned = true;
  complain("The browser cannot keep these results: a reload will lose them.");
}

export function keepPicture({ id }, image) {
  const scale = Math.min(MAX_SIDE / Math.max(image.width, image.height), 1);
  const canvas = Object.assign(element("canvas"), { width: Math.ceil(scale * image.width), height: Math.ceil(scale * image.height) });
  const context = canvas.getContext("2d");
  context.drawImage(image, 0, 0, canvas.width, canvas.height);
  const png = canvas.toDataURL();
  Object.assign(context, { fillStyle: "white", globalCompositeOperation: "destination-over" });
  context.fillRect(0, 0, canvas.width, canvas.height); // JPEG would make what is transparent black
  put(PICTURE + id, png.length > MAX_LOSSLESS ? canvas.toDataURL("image/jpeg", 0.85) : png);
}

export const keepShown = (result) => put(SHOWN, result?.id);

export function forgetAll() {
  for (const prefix of [RESULT, PICTURE]) for (const id of idsOf(prefix)) store.removeItem(prefix + id);
}

// The kept results, oldest first, and the id of the one that was shown. A picture's copy stands in for its file.
export function kept() {
  const results = idsOf(RESULT).map((id) => {
    const [result, url] = [JSON.parse(store.getItem(RESULT + id)), store.getItem(PICTURE + id)];
    if (!url || result.hasPages || result.error === TOO_LONG) return result;
    return { ...result, url, file: new File([bytesOf(url.split(",")[1])], result.name), place: {} };
  });
  return { results, shownId: +store?.getItem(SHOWN) };
}
