// A page of a PDF, or a picture, on which to choose a box by pointer or by keyboard.

import { preview } from "./api.js";
import { $, complain, element, sentence } from "./dom.js";
import { bytesOf } from "./files.js";

const STEP = 0.005;
const SLIP = 3; // pixels; a press that moves less is a tap
const clamp = (value, low = 0, high = 1) => Math.min(Math.max(value, low), high);
let shown = null; // file, page, pages, width, height, url, and the function to call with a choice
let box = null; // left, top, right, bottom, as shares of the page
let wanted = 1; // the page that is shown, or on its way
let loading = new AbortController();
let latestFile = null; // the one that is shown, or on its way

export async function openCropper(file, page, choose) {
  if (!(await load(file, page, choose))) return;
  $("cropper").scrollIntoView({ block: "nearest" });
  $("sheet").focus({ preventScroll: true });
}

export function closeCropperUnless(file) {
  if (file !== latestFile) close();
}

function close() {
  loading.abort();
  $("cropper").hidden = true;
}

// Returns false if another page has been asked for meanwhile.
async function load(file, page, choose) {
  loading.abort();
  const { signal } = (loading = new AbortController());
  latestFile = file;
  setWanted(page, true);
  try {
    const facts = await preview(file, page, signal);
    signal.throwIfAborted();
    if (shown) URL.revokeObjectURL(shown.url);
    shown = { ...facts, url: URL.createObjectURL(facts.image), file, page, choose };
    $("sheet-image").src = shown.url;
    $("cropper-name").textContent = file.name;
    $("pager").hidden = facts.pages === 1;
    $("pages").textContent = $("page").max = facts.pages;
    setBox(null);
    await $("sheet-image").decode().catch(() => {});
    signal.throwIfAborted();
    $("cropper").hidden = false;
    return true;
  } catch (error) {
    if (signal.aborted) return false;
    throw error;
  } finally {
    if (!signal.aborted && shown) setWanted(($("page").value = shown.page), false);
  }
}

function setWanted(page, isLoading) {
  wanted = page;
  $("previous").disabled = page === 1;
  $("next").disabled = page === shown?.pages;
  $("whole").disabled = isLoading;
  $("sheet").setAttribute("aria-busy", isLoading);
}

function turnTo(page) {
  load(shown.file, clamp(Math.round(page) || 1, 1, shown.pages), shown.choose).catch((error) => complain(sentence(error.message)));
}

function setBox(sides) {
  box = sides;
  $("box").hidden = !box;
  if (box) $("box").style.inset = [box[1], 1 - box[2], 1 - box[3], box[0]].map((share) => `${100 * share}%`).join(" ");
}

function chooseBox([left, top, right, bottom], isWhole = false) {
  const image = $("sheet-image");
  const [width, height] = [image.naturalWidth, image.naturalHeight];
  const canvas = element("canvas");
  [canvas.width, canvas.height] = [Math.max((right - left) * width, 1), Math.max((bottom - top) * height, 1)];
  canvas.getContext("2d").drawImage(image, -Math.round(left * width), -Math.round(top * height));
  const region = [left * shown.width, top * shown.height, right * shown.width, bottom * shown.height];
  const place = isWhole ? { page: shown.page } : { page: shown.page, region: region.map((side) => side.toFixed(2)).join() };
  const picture = new Blob([bytesOf(canvas.toDataURL().split(",")[1])], { type: "image/png" });
  shown.choose({ file: shown.file, place, picture, suffix: shown.pages > 1 ? `, page ${shown.page}` : "" });
}

function pointAt(event) {
  const area = $("sheet").getBoundingClientRect();
  return [(event.clientX - area.left) / area.width, (event.clientY - area.top) / area.height];
}

function moved([left, top, right, bottom], dx, dy) {
  const [x, y] = [clamp(dx, -left, 1 - right), clamp(dy, -top, 1 - bottom)];
  return [left + x, top + y, right + x, bottom + y];
}

// `sides` holds the indices of the two sides that meet at the corner.
function resized(before, sides, dx, dy) {
  const [a, b, c, d] = before.map((side, index) => clamp(side + sides.includes(index) * (index % 2 ? dy : dx)));
  return [Math.min(a, c), Math.min(b, d), Math.max(a, c), Math.max(b, d)];
}

// A drag moves the box, or one of its corners, or else draws a new one.
$("sheet").onpointerdown = (down) => {
  if (down.button || !down.isPrimary) return;
  const [sheet, before, [x0, y0]] = [$("sheet"), box, pointAt(down)];
  const isNew = !$("box").contains(down.target);
  const [start, sides] = isNew ? [[x0, y0, x0, y0], "23"] : [before, down.target.dataset.sides];
  sheet.setPointerCapture(down.pointerId);
  sheet.onpointermove = (move) => {
    const [x, y] = pointAt(move);
    if (move.isPrimary) setBox(sides ? resized(start, sides, x - x0, y - y0) : moved(start, x - x0, y - y0));
  };
  sheet.onpointerup = sheet.onpointercancel = (end) => {
    if (!end.isPrimary) return;
    sheet.onpointermove = sheet.onpointerup = sheet.onpointercancel = null;
    if (end.type === "pointercancel") return setBox(before);
    if (Math.hypot(end.clientX - down.clientX, end.clientY - down.clientY) <= SLIP) return setBox(isNew ? null : before);
    const isBox = box && Math.min((box[2] - box[0]) * sheet.clientWidth, (box[3] - box[1]) * sheet.clientHeight) > SLIP;
    if (isBox) chooseBox(box);
    else setBox(before);
  };
};

$("sheet").onkeydown = (event) => {
  const [dx, dy] = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] }[event.key] ?? [];
  if (event.key === "Enter" && box) return chooseBox(box);
  if (dx === undefined) return;
  event.preventDefault();
  const before = box ?? [0.1, 0.1, 0.9, 0.16];
  const [left, top, right, bottom] = before;
  if (event.shiftKey) setBox([left, top, clamp(right + dx * STEP, left + STEP), clamp(bottom + dy * STEP, top + STEP)]);
  else setBox(moved(before, dx * STEP, dy * STEP));
  $("box").scrollIntoView({ block: "nearest" });
};

$("previous").onclick = () => turnTo(wanted - 1);
$("next").onclick = () => turnTo(wanted + 1);
$("page").onchange = () => turnTo($("page").valueAsNumber);
$("zoom").onclick = () => $("zoom").setAttribute("aria-pressed", $("viewport").classList.toggle("large"));
$("whole").onclick = () => chooseBox([0, 0, 1, 1], true);
$("close").onclick = () => {
  close();
  $("choose").focus();
};
