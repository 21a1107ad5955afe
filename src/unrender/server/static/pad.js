// A pad to write on. Its strokes are sent as InkML, so neither its size nor the pen's width matters.

import { $ } from "./dom.js";

const canvas = $("canvas");
const strokes = [];

function redraw() {
  const context = canvas.getContext("2d");
  [canvas.width, canvas.height] = [canvas.clientWidth, canvas.clientHeight].map((side) => side * devicePixelRatio);
  context.scale(devicePixelRatio, devicePixelRatio);
  Object.assign(context, { lineWidth: 2.5, lineCap: "round", lineJoin: "round" });
  for (const stroke of strokes) {
    context.beginPath();
    context.moveTo(stroke[0][0] - 0.1, stroke[0][1]); // so that a dot shows
    for (const point of stroke) context.lineTo(...point);
    context.stroke();
  }
  for (const id of ["undo", "clear", "read-pad"]) $(id).disabled = !strokes.length;
}

function pointAt(event) {
  const area = canvas.getBoundingClientRect();
  return [event.clientX - area.left, event.clientY - area.top].map((value) => Math.round(10 * value) / 10);
}

canvas.onpointerdown = (down) => {
  if (down.button || !down.isPrimary) return;
  const stroke = [pointAt(down)];
  strokes.push(stroke);
  canvas.setPointerCapture(down.pointerId);
  canvas.onpointermove = (move) => {
    if (move.pointerId !== down.pointerId) return;
    stroke.push(pointAt(move));
    redraw();
  };
  canvas.onlostpointercapture = () => (canvas.onpointermove = null);
  redraw();
};

function keep(count) {
  strokes.length = count;
  redraw();
}

$("undo").onclick = () => keep(strokes.length - 1);
$("clear").onclick = () => keep(0);
new ResizeObserver(redraw).observe(canvas);

export function written() {
  const traces = strokes.map((stroke) => `<trace>${stroke.map((point) => point.join(" ")).join(",")}</trace>`);
  return new File([`<ink xmlns="http://www.w3.org/2003/InkML">${traces.join("")}</ink>`], "Handwriting");
}
