// The files of a drop or a paste, with those in its folders.

export const MAX_FILES = 500;
const MAX_ENTRIES = 20_000; // so that a whole disk is not searched
const READABLE = /\.(png|jpe?g|jfif|webp|bmp|gif|tiff?|heic|heif|avif|svg|pdf|inkml)$/i;

export const mayHavePages = (file) => /^(application\/pdf|image\/tiff)$/.test(file.type) || /\.(pdf|tiff?)$/i.test(file.name);

export const bytesOf = (base64) => Uint8Array.from(atob(base64), (character) => character.charCodeAt(0));

async function entriesIn(folder) {
  const [reader, entries] = [folder.createReader(), []];
  for (;;) {
    const more = await new Promise((resolve, reject) => reader.readEntries(resolve, reject)); // 100 at a time
    if (!more.length) return entries.sort((a, b) => a.name.localeCompare(b.name, undefined, { numeric: true }));
    entries.push(...more);
  }
}

// `files` are those given singly and the pictures in folders. `passedOver` counts the folders' other files.
export async function filesOf(transfer) {
  // A browser lets the items be seen only until the event's handler first waits.
  const given = [...transfer.items].filter((item) => item.kind === "file").map((item) => [item.webkitGetAsEntry(), item.getAsFile()]);
  const found = { files: [], passedOver: 0 };
  let seen = 0;

  async function search(folder) {
    for (const entry of await entriesIn(folder)) {
      if (++seen > MAX_ENTRIES) throw new Error(`it holds more than ${MAX_ENTRIES.toLocaleString("en")} files`);
      if (entry.name.startsWith(".")) continue;
      if (entry.isDirectory) await search(entry);
      else if (READABLE.test(entry.name)) found.files.push(await new Promise((resolve, reject) => entry.file(resolve, reject)));
      else found.passedOver++;
    }
  }

  for (const [entry, file] of given) {
    if (entry?.isDirectory) await search(entry);
    else found.files.push(file);
  }
  return found;
}
