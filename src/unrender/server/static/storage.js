// Keeps results in the browser's database until they are forgotten, and tells the other tabs of each change.
// A result is a record, a record for each of its pages, and its file and pictures, which results may share.

import { MAX_UPLOAD } from "./api.js";
import { complain } from "./dom.js";
import { isRead } from "./result.js";

const STORES = ["results", "pages", "blobs"];
const SHOWN = "unrender.shown";

const settled = (request) =>
  new Promise((resolve, reject) => Object.assign(request, { onsuccess: () => resolve(request.result), onerror: () => reject(request.error) }));

// A browser that blocks cookies blocks this too.
const opening = (async () => {
  const request = indexedDB.open("unrender", 1);
  request.onupgradeneeded = () => STORES.forEach((name) => request.result.createObjectStore(name));
  return settled(request);
})();
opening.catch(() => {});

const otherTabs = new BroadcastChannel("unrender");

let latestId = 0;

// They rise with time, and differ between tabs.
export const newId = () => (latestId = Math.max(1000 * Date.now() + Math.floor(500 * Math.random()), latestId + 1));

// It is committed at once, and so outlasts a reload that follows at once.
async function write(names, change) {
  const transaction = (await opening).transaction(names, "readwrite");
  change(...names.map((name) => transaction.objectStore(name)));
  transaction.commit();
  return new Promise((oncomplete, reject) => Object.assign(transaction, { oncomplete, onabort: () => reject(transaction.error) }));
}

const pagesOfResult = (id) => IDBKeyRange.bound([id, 0], [id, Infinity]);

let keys = new WeakMap(); // from a blob to its key
const blobs = new Map(); // and back
const keptPages = new WeakMap(); // from a result to its pages as they are in the database
const unkept = new Set(); // the results whose latest change could not be written
const lastChanges = new Map(); // from a result's id to a number that is new with each change in this tab

// A result is of use without its blobs, so one that cannot be written is let go.
function keyOf(blob) {
  if (!blob || blob.size > MAX_UPLOAD) return undefined;
  if (!keys.has(blob)) {
    const key = newId();
    keys.set(blob, key);
    blobs.set(key, blob);
    if (blob instanceof File) copying = copying.then(() => writeCopy(blob, key)).catch(() => {});
    else write(["blobs"], (store) => store.put(blob, key)).catch(() => {});
  }
  return keys.get(blob);
}

// Of a file on the disk, Chromium would keep only the path. One is copied at a time, to spare memory.
let copying = Promise.resolve();

async function writeCopy(file, key) {
  const copy = new File([await file.arrayBuffer()], file.name, { type: file.type });
  if (blobs.has(key)) await write(["blobs"], (store) => store.put(copy, key)); // unless it was forgotten meanwhile
}

const mapped = (object, change) => Object.fromEntries(Object.entries(object).map(([key, value]) => [key, change(value)]));

const withBlobs = ({ file, picture, pictures, ...rest }, change) => ({ ...rest, file: change(file), picture: change(picture), pictures: pictures && mapped(pictures, change) });

async function writeResult(result) {
  lastChanges.set(result.id, newId());
  const { pages = {}, ...record } = withBlobs(result, keyOf);
  const changed = Object.values(pages).filter((page) => keptPages.get(result)?.[page.number] !== page);
  keptPages.set(result, { ...pages });
  await write(["results", "pages"], (resultStore, pageStore) => {
    resultStore.put(record, record.id);
    for (const page of changed) pageStore.put(page, [record.id, page.number]);
  }).catch((error) => {
    keptPages.delete(result);
    throw error;
  });
  otherTabs.postMessage({ id: record.id, numbers: changed.map((page) => page.number) });
}

function dropBlobs(spared) {
  const dropped = [...blobs].filter(([, blob]) => !spared.includes(blob)).map(([key]) => key);
  for (const key of dropped) blobs.delete(key);
  return write(["blobs"], (store) => dropped.forEach((key) => store.delete(key)));
}

// Where there is no room, pictures and files make way, but for those of `all` results that are still to be read.
export async function keep(result, all) {
  try {
    await writeResult(result).catch(async (error) => {
      if (error?.name !== "QuotaExceededError") throw error;
      await dropBlobs(all.filter((other) => !isRead(other)).map(({ file }) => file));
      if (all.includes(result)) await writeResult(result);
    });
    unkept.delete(result);
  } catch {
    if (!unkept.size) complain("The browser cannot keep these results: a reload will lose them.");
    unkept.add(result);
  }
}

addEventListener("beforeunload", (event) => {
  if (unkept.size) event.preventDefault();
});

export async function forget(forgotten, remaining) {
  for (const result of forgotten) {
    unkept.delete(result);
    lastChanges.set(result.id, newId());
  }
  if (!(await opening.catch(() => null))) return;
  const ids = forgotten.map(({ id }) => id);
  if (remaining.length) {
    const used = remaining.flatMap(({ file, picture, pictures = {} }) => [file, picture, ...Object.values(pictures)]);
    await Promise.all([
      write(["results", "pages"], (resultStore, pageStore) => ids.forEach((id) => [resultStore.delete(id), pageStore.delete(pagesOfResult(id))])),
      dropBlobs(used),
    ]);
  } else {
    keys = new WeakMap();
    blobs.clear();
    await write(STORES, (...stores) => stores.forEach((store) => store.clear()));
  }
  for (const id of ids) otherTabs.postMessage({ id, numbers: [] });
}

// The result as it is in the database, with the pages of these `numbers` or else all. Undefined if it is forgotten.
async function load(id, numbers) {
  const transaction = (await opening).transaction(STORES);
  const [resultStore, pageStore, blobStore] = STORES.map((name) => transaction.objectStore(name));
  const record = await settled(resultStore.get(id));
  if (!record) return undefined;
  const pages = await (numbers ? Promise.all(numbers.map((number) => settled(pageStore.get([id, number])))) : settled(pageStore.getAll(pagesOfResult(id))));
  for (const key of [record.file, record.picture, ...Object.values(record.pictures ?? {})].filter((key) => key && !blobs.has(key))) {
    const blob = await settled(blobStore.get(key));
    if (blob && !blobs.has(key)) keys.set(blobs.set(key, blob).get(key), key);
  }
  return { ...withBlobs(record, (key) => blobs.get(key)), ...(record.isDocument && { pages: Object.fromEntries(pages.map((page) => [page.number, page])) }) };
}

// `arrive` gets the id and the fields of each result that is kept, now and whenever another tab changes it. It returns
// the result that has taken them. There are no fields if the result was forgotten.
export async function follow(arrive) {
  async function fetchResult(id, numbers) {
    const lastChange = lastChanges.get(id);
    const fields = await load(id, numbers);
    if (lastChanges.get(id) !== lastChange) return fetchResult(id, numbers); // they would undo that change
    const result = arrive(id, fields);
    if (fields) keptPages.set(result, { ...keptPages.get(result), ...fields.pages });
  }
  const database = await opening.catch(() => null);
  if (!database) return;
  let latest = settled(database.transaction("results").objectStore("results").getAllKeys()).then((ids) => Promise.all(ids.map((id) => fetchResult(id))));
  otherTabs.onmessage = ({ data }) => (latest = latest.catch(() => {}).then(() => fetchResult(data.id, data.numbers)));
  await latest;
}

// A page that was frozen in the browser's history has missed the other tabs' changes.
addEventListener("pageshow", (event) => event.persisted && !unkept.size && location.reload());

// Each tab remembers which result it showed.
export const keepShown = (result) => history.state?.[SHOWN] === result?.id || history.replaceState({ [SHOWN]: result?.id }, "");
export const shownBefore = history.state?.[SHOWN];
