// A page of a PDF, or a picture, on which to choose a box by pointer or by keyboard.

import { preview } from "./api.js";
import { $, say, sentence } from "./dom.js";

const STEP = 0.005;
const clamp = (value, low = 0, high = 1) => Math.min(Math.max(value, low), high);
let shown = null; // file, page, pages, width, height, url, and the function to call with a choice
let box = null; // left, top, right, bottom, as shares of the page
let asked = 0;

export async function openCropper(file, page, choose) {
  const ticket = ++asked;
  const facts = await preview(file, page);
  if (ticket !== asked) return URL.revokeObjectURL(facts.url);
  if (shown) URL.revokeObjectURL(shown.url);
  shown = { ...facts, file, page, choose };
  $("sheet-image").src = facts.url;
  $("cropper-name").textContent = file.name;
  $("pager").hidden = facts.pages === 1;
  $("pages").textContent = $("page").max = facts.pages;
  $("page").value = page;
  $("previous").disabled = page === 1;
  $("next").disabled = page === facts.pages;
  $("cropper").hidden = false;
  setBox(null);
  await $("sheet-image").decode().catch(() => {});
}

function setBox(sides) {
  box = sides;
  $("box").hidden = !box;
  if (box) $("box").style.inset = [box[1], 1 - box[2], 1 - box[3], box[0]].map((share) => `${100 * share}%`).join(" ");
}

function turnTo(page) {
  openCropper(shown.file, clamp(Math.round(page) || 1, 1, shown.pages), shown.choose).catch((error) => say(sentence(error.message)));
}

function chooseBox([left, top, right, bottom], isWhole = false) {
  const image = $("sheet-image");
  const [width, height] = [image.naturalWidth, image.naturalHeight];
  const canvas = document.createElement("canvas");
  [canvas.width, canvas.height] = [Math.max((right - left) * width, 1), Math.max((bottom - top) * height, 1)];
  canvas.getContext("2d").drawImage(image, -Math.round(left * width), -Math.round(top * height));
  const region = [left * shown.width, top * shown.height, right * shown.width, bottom * shown.height];
  const place = isWhole ? { page: shown.page } : { page: shown.page, region: region.map((side) => side.toFixed(2)).join() };
  shown.choose(shown.file, place, canvas.toDataURL(), shown.pages > 1 ? `, page ${shown.page}` : "");
}

function pointAt(event) {
  const area = $("sheet").getBoundingClientRect();
  return [clamp((event.clientX - area.left) / area.width), clamp((event.clientY - area.top) / area.height)];
}

$("sheet").onpointerdown = (down) => {
  if (down.button) return;
  const [sheet, [x0, y0]] = [$("sheet"), pointAt(down)];
  sheet.setPointerCapture(down.pointerId);
  sheet.onpointermove = (move) => {
    const [x, y] = pointAt(move);
    setBox([Math.min(x0, x), Math.min(y0, y), Math.max(x0, x), Math.max(y0, y)]);
  };
  sheet.onpointerup = sheet.onpointercancel = (end) => {
    sheet.onpointermove = sheet.onpointerup = sheet.onpointercancel = null;
    const isBox = Math.min(Math.abs(end.clientX - down.clientX), Math.abs(end.clientY - down.clientY)) > 3;
    if (end.type === "pointerup" && isBox) chooseBox(box);
    else setBox(null);
  };
};

$("sheet").onkeydown = (event) => {
  const [dx, dy] = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] }[event.key] ?? [];
  if (event.key === "Enter" && box) return chooseBox(box);
  if (dx === undefined) return;
  event.preventDefault();
  const [left, top, right, bottom] = box ?? [0.1, 0.1, 0.9, 0.16];
  const [x, y] = [clamp(dx * STEP, -left, 1 - right), clamp(dy * STEP, -top, 1 - bottom)];
  if (event.shiftKey) setBox([left, top, clamp(right + dx * STEP, left + STEP), clamp(bottom + dy * STEP, top + STEP)]);
  else setBox([left + x, top + y, right + x, bottom + y]);
  $("box").scrollIntoView({ block: "nearest" });
};

$("previous").onclick = () => turnTo(shown.page - 1);
$("next").onclick = () => turnTo(shown.page + 1);
$("page").onchange = () => turnTo($("page").valueAsNumber);
$("zoom").onclick = () => $("zoom").setAttribute("aria-pressed", $("viewport").classList.toggle("large"));
$("whole").onclick = () => chooseBox([0, 0, 1, 1], true);
$("close").onclick = () => {
  $("cropper").hidden = true;
  $("choose").focus();
};
