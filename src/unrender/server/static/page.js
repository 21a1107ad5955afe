// Takes in pictures, has them read one after another, and lists the results of this visit.

import { showAnswer, shownItem } from "./answer.js";
import { read } from "./api.js";
import { openCropper } from "./cropper.js";
import { $, element, say, sentence, typeset } from "./dom.js";
import { written } from "./pad.js";

const items = [];
let queue = Promise.resolve();

function add(file, place, url, suffix = "") {
  const item = { file, place, url, name: (file.name || "Pasted picture") + suffix, row: element("button") };
  item.row.onclick = () => {
    show(item);
    $("result").scrollIntoView({ block: "nearest" });
  };
  items.push(item);
  $("history").prepend(element("li", item.row));
  $("earlier").hidden = items.length < 2;
  list(item);
  return item;
}

function list(item) {
  const summary = element("span", item.error ? sentence(item.error) : "Reading…");
  summary.classList.toggle("error", Boolean(item.error));
  item.row.replaceChildren(item.readings ? typeset(item.latex, summary, false) : summary, element("small", item.name));
}

function show(item) {
  for (const other of items) other.row.setAttribute("aria-current", other === item);
  showAnswer(item, list);
}

function settle(item, fields) {
  list(Object.assign(item, fields));
  if (item !== shownItem()) return;
  show(item);
  $("result").scrollIntoView({ block: "nearest" });
  if (item.readings) $("announcer").textContent = `Read ${item.name}.`;
}

function readPlace(...description) {
  const item = add(...description);
  queue = queue.then(() =>
    read(item.file, item.place).then(
      (reply) => settle(item, { latex: reply.latex, doubts: reply.doubts, readings: [reply, ...reply.candidates] }),
      (error) => settle(item, { error: error.message }),
    ),
  );
  return item;
}

async function crop(file, page = 1) {
  try {
    await openCropper(file, page, (...description) => show(readPlace(...description)));
    $("sheet").focus();
  } catch (error) {
    const item = add(file, {}, null);
    show(item);
    settle(item, { error: error.message });
  }
}

const isPdf = (file) => file.type === "application/pdf" || /\.pdf$/i.test(file.name);

function take(files) {
  if (files.length === 1 && isPdf(files[0])) return crop(files[0]);
  const added = files.map((file) => readPlace(file, {}, URL.createObjectURL(file)));
  if (added.length) show(added[0]);
}

$("choose").onclick = () => $("files").click();
$("files").onchange = () => {
  take([...$("files").files]);
  $("files").value = "";
};
$("read-pad").onclick = () => take([written()]);
$("crop").onclick = () => crop(shownItem().file, shownItem().place.page);

document.onpaste = (event) => {
  const { files, types } = event.clipboardData;
  const isTyping = event.target.matches?.("textarea, input") && types.includes("text/plain");
  if (isTyping) return;
  event.preventDefault();
  if (files.length) take([...files]);
  else say("The clipboard holds no picture.");
};
document.ondragover = (event) => {
  event.preventDefault();
  document.body.classList.add("dragging");
};
document.ondragleave = () => document.body.classList.remove("dragging");
document.ondrop = (event) => {
  event.preventDefault();
  document.body.classList.remove("dragging");
  if (event.dataTransfer.files.length) take([...event.dataTransfer.files]);
  else say("That is not a file. Copy the picture and paste it instead.");
};
