// Takes in pictures, and joins the parts of the page.

import "./clipboard.js";
import { openCropper } from "./cropper.js";
import { pageInView } from "./document.js";
import { $, complain, counted, say } from "./dom.js";
import { MAX_FILES, filesOf } from "./files.js";
import { written } from "./pad.js";
import { NO_PICTURE, onPasteButton } from "./paste.js";
import { cancel, readPending, resume, thisTab } from "./queue.js";
import { isPending } from "./result.js";
import { add, arrive, remove, results, show, shown } from "./results.js";
import { followAnswer, startFollowing } from "./scroll.js";
import { follow, newId, shownBefore } from "./storage.js";

// Each of `sources` has a `file`, and may have a `place` in it, a `picture` to show and a `suffix` for its name.
function addBatch(sources, anchor) {
  const batch = results.some(isPending) ? results.at(-1).batch : newId();
  const added = sources.map(({ suffix = "", ...source }) => add({ place: {}, name: (source.file.name || "Pasted picture") + suffix, ...source, batch, tab: thisTab }));
  show(added[0]);
  startFollowing(anchor);
  readPending();
}

// As a new result, so that edits to the shown one stay.
function readAgain(fields) {
  addBatch([{ file: shown.file, place: shown.place, picture: shown.picture, name: shown.name, ...fields }]);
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
$("as-formula").onclick = () => {
  // A box is read as a document of one page, whichever page it lies on.
  const [page] = shown.numbers;
  readAgain({ asFormula: true, ...(shown.hasPages && !shown.place.page && { place: { page }, picture: shown.pictures[page] }) });
};
$("choice").onsubmit = (event) => {
  event.preventDefault();
  cancel(shown);
  resume(shown, { isWhole: false, place: { pages: $("chosen").value.trim() } });
};
$("cancel").onclick = () => cancel(shown);
$("cancel-all").onclick = () => cancel(...results);
$("again").onclick = () => resume(shown);
$("forget").onclick = () => forget([...results], counted(results.length, "result"));
$("forget-one").onclick = () => forget([shown], shown.name);
onPasteButton(take);

function forget(chosen, name) {
  if (!confirm(`Forget ${name}, with any edits?`)) return;
  remove(chosen).then(
    () => say("Forgotten."),
    () => complain("The browser could not delete what it keeps. Clear this site's data in its settings."),
  );
  readPending();
}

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
  else complain(NO_PICTURE);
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

// The tab that the user turns to reads what is pending, since the one that began it may be gone.
function takeOver(isDue) {
  for (const result of results.filter((result) => result.tab !== thisTab && isDue(result))) resume(result);
}
addEventListener("focus", () => takeOver((result) => isPending(result) && result.file));

await follow((id, fields) => {
  const result = arrive(id, fields);
  readPending();
  return result;
});
if (results.length && !shown) show(results.find(({ id }) => id === shownBefore) ?? results.at(-1));
takeOver((result) => isPending(result) || result.isCutOff); // Firefox cuts a page's requests off before it is left
