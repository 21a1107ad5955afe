// Takes in pictures, and joins the parts of the page.

import "./clipboard.js";
import { openCropper } from "./cropper.js";
import { pageInView } from "./document.js";
import { $, complain, counted, say } from "./dom.js";
import { MAX_FILES, filesOf } from "./files.js";
import { written } from "./pad.js";
import { cancel, readPending } from "./queue.js";
import { isPending } from "./result.js";
import { add, clear, results, show, shown, update } from "./results.js";
import { followAnswer, startFollowing } from "./scroll.js";
import { kept } from "./storage.js";

// Each of `sources` has a `file`, and may have a `place` in it, a `url` to show and a `suffix` for its name.
function addBatch(sources, anchor) {
  const batch = (results.at(-1)?.batch ?? 0) + (results.some(isPending) ? 0 : 1);
  const added = sources.map(({ suffix = "", ...source }) => add({ place: {}, name: (source.file.name || "Pasted picture") + suffix, ...source, batch }));
  show(added[0]);
  startFollowing(anchor);
  readPending();
}

// As a new result, so that edits to the shown one stay.
function readAgain(fields) {
  addBatch([{ file: shown.file, place: shown.place, url: shown.url, name: shown.name, ...fields }]);
  followAnswer();
}

async function crop(file, page = 1) {
  try {
    await openCropper(file, page, (source) => addBatch([source], $("box"))); // so that it can be adjusted
  } catch (error) {
    addBatch([{ file, error: error.message }]);
    followAnswer();
  }
}

function take(files) {
  if (!files.length) return;
  if (files.length > MAX_FILES) return complain(`These are ${files.length} files, and the page takes ${MAX_FILES} at a time.`);
  addBatch(files.map((file) => ({ file })));
  followAnswer();
}

async function takeTransfer(transfer) {
  try {
    const { files, passedOver } = await filesOf(transfer);
    if (!files.length) complain("The folder holds no picture.");
    else if (passedOver) say(`Passed over ${counted(passedOver, "file")} of other kinds.`);
    take(files);
  } catch (error) {
    complain(`The folder cannot be read: ${error.message.replace(/\.$/, "")}.`);
  }
}

$("choose").onclick = () => $("files").click();
$("files").onchange = () => {
  take([...$("files").files]);
  $("files").value = "";
};
$("read-pad").onclick = () => take([written()]);
$("crop").onclick = () => crop(shown.file, shown.place.page ?? pageInView());
$("as-document").onclick = () => readAgain({ isDocument: true });
$("as-formula").onclick = () => readAgain({ asFormula: true, place: { ...shown.place, page: shown.pages?.[0]?.number ?? 1 } });
$("choice").onsubmit = (event) => {
  event.preventDefault();
  cancel(shown);
  readAgain({ isDocument: true, place: { pages: $("chosen").value.trim() } });
};
$("cancel").onclick = () => cancel(shown);
$("cancel-all").onclick = () => cancel(...results);
$("again").onclick = () => {
  update(shown, { error: null });
  readPending();
};
$("forget").onclick = () => {
  if (!confirm(`Forget ${counted(results.length, "result")}, with any edits?`)) return;
  cancel(...results);
  clear();
};

// The first half of a double click may bring another button under the pointer, often the one that undoes it.
let clicked = null;
function guardClick(event) {
  const button = event.target.closest("button");
  if (event.detail < 2) clicked = button;
  else if (button !== clicked) event.stopPropagation();
}
addEventListener("click", guardClick, { capture: true });

document.onpaste = (event) => {
  const { files, types } = event.clipboardData;
  const isTyping = event.target.matches?.("textarea, input") && types.includes("text/plain");
  if (isTyping) return;
  event.preventDefault();
  if (files.length) takeTransfer(event.clipboardData);
  else complain("The clipboard holds no picture.");
};
document.ondragover = (event) => {
  event.preventDefault();
  document.body.classList.add("dragging");
};
document.ondragleave = () => document.body.classList.remove("dragging");
document.ondrop = (event) => {
  event.preventDefault();
  document.body.classList.remove("dragging");
  if (event.dataTransfer.files.length) takeTransfer(event.dataTransfer);
  else complain("That is not a file. Copy the picture and paste it instead.");
};

const earlier = kept();
for (const result of earlier.results) add(isPending(result) ? { ...result, error: "the page was left before this was read" } : result);
if (results.length) show(results.find(({ id }) => id === earlier.shownId) ?? results.at(-1));
