// The tab's results: their list, the one that is shown, and a line on how the latest batch has fared.

import { showAnswer } from "./answer.js";
import { $, counted, element, sentence } from "./dom.js";
import { typeset } from "./latex.js";
import { CANCELLED, confidenceOf, hasFailed, isDoubtful, isPending, isRead } from "./result.js";
import { followAnswer, reveal } from "./scroll.js";
import { forgetAll, keep, keepShown } from "./storage.js";

export const results = [];
export let shown = null;
const rows = new Map();

export function add(fields) {
  const result = { id: (results.at(-1)?.id ?? 0) + 1, ...fields };
  const row = element("button");
  row.onclick = () => open(result);
  rows.set(result, row);
  results.push(result);
  $("history").prepend(element("li", row));
  changed(result);
  return result;
}

export function show(result) {
  rows.get(shown)?.removeAttribute("aria-current");
  rows.get(result)?.setAttribute("aria-current", true);
  shown = result;
  showAnswer(result, changed);
  keepShown(result);
}

export function update(result, fields) {
  changed(Object.assign(result, fields));
  if (result !== shown) return;
  show(result);
  followAnswer();
  if (isRead(fields)) $("announcer").textContent = `Read ${result.name}.`;
}

export function clear() {
  results.length = 0;
  rows.clear();
  $("history").replaceChildren();
  show(null);
  forgetAll();
  summarise();
}

function open(result) {
  show(result);
  reveal();
}

function changed(result) {
  const summary = element("span", result.error ? sentence(result.error) : confidenceOf(result));
  summary.classList.toggle("error", hasFailed(result));
  const caption = element("small", result.name);
  if (result.readings && isDoubtful(result)) caption.append(" · ", Object.assign(element("span", confidenceOf(result)), { className: "low" }));
  rows.get(result).replaceChildren(result.readings ? typeset(result.latex, summary) : summary, caption);
  keep(result);
  summarise();
}

const recent = () => results.filter((result) => result.batch === results.at(-1).batch);

function summarise() {
  const batch = recent();
  const count = (test) => batch.filter(test).length;
  const parts = [
    [count(isRead), "read"],
    [count(hasFailed), "failed", "error"],
    [count(isDoubtful), "to check", "low"],
    [count((result) => result.error === CANCELLED), "cancelled"],
    [count(isPending), "to go"],
  ].filter(([number]) => number);
  const spans = parts.map(([number, label, className = ""]) => Object.assign(element("span", `${number} ${label}`), { className }));
  $("tally").replaceChildren(`${counted(batch.length, "picture")}: `, ...spans.flatMap((span) => [", ", span]).slice(1));
  $("progress").hidden = batch.length < 2;
  $("to-failed").hidden = !count(hasFailed);
  $("cancel-all").hidden = !count(isPending);
  $("earlier").hidden = results.length < 2;
  $("forget").hidden = !results.length;
}

function openNext(candidates) {
  open(candidates.find((result) => result.id > shown.id) ?? candidates[0]);
}

$("to-next").onclick = () => openNext(recent());
$("to-failed").onclick = () => openNext(recent().filter(hasFailed));
$("to-list").onclick = () => $("earlier").scrollIntoView();
