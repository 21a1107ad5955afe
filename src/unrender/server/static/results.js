// The results: their list, the one that is shown, and a line on how the latest batch has fared.

import { showAnswer } from "./answer.js";
import { closeCropperUnless } from "./cropper.js";
import { $, counted, element, sentence } from "./dom.js";
import { typeset } from "./latex.js";
import { CANCELLED, confidenceOf, hasFailed, isDoubtful, isPending, isRead } from "./result.js";
import { followAnswer, reveal } from "./scroll.js";
import { forget, keep, keepShown, newId } from "./storage.js";
import { forgetHistory } from "./undo.js";

export const results = [];
export let shown = null;
const rows = new Map();

export function add(fields) {
  const result = list({ id: newId(), ...fields });
  changed(result);
  return result;
}

// Results are in the order of their ids, and the latest is listed first.
function list(result) {
  const row = element("button");
  row.onclick = () => open(result);
  rows.set(result, row);
  const index = results.findLastIndex(({ id }) => id < result.id) + 1;
  $("history").insertBefore(element("li", row), rows.get(results[index - 1])?.parentNode ?? null);
  results.splice(index, 0, result);
  return result;
}

function unlist(result) {
  results.splice(results.indexOf(result), 1);
  rows.get(result).parentNode.remove();
  rows.delete(result);
}

// Takes a result's fields as they were kept, by this tab or another. There are none if it was forgotten.
export function arrive(id, fields) {
  const known = results.find((result) => result.id === id);
  if (!fields) return known && drop([known]);
  const result = known ?? list({ id });
  if (Object.keys(fields.pages ?? {}).some((number) => result.pages?.[number])) forgetHistory(result);
  Object.assign(result, fields, fields.pages && { pages: { ...result.pages, ...fields.pages } });
  describe(result);
  if (result === shown) show(result);
  return result;
}

export function show(result) {
  rows.get(shown)?.removeAttribute("aria-current");
  rows.get(result)?.setAttribute("aria-current", true);
  shown = result;
  showAnswer(result, changed);
  closeCropperUnless(result?.file);
  keepShown(result);
  summarise();
}

export function update(result, fields) {
  changed(Object.assign(result, fields));
  if (result !== shown) return;
  show(result);
  followAnswer();
  if (isRead(fields)) $("announcer").textContent = `Read ${result.name}.`;
}

function drop(chosen) {
  chosen.forEach(unlist);
  show(results.includes(shown) ? shown : (results.at(-1) ?? null));
}

export function remove(chosen) {
  drop(chosen);
  return forget(chosen, results);
}

function open(result) {
  show(result);
  reveal();
}

function changed(result) {
  keep(result, results);
  describe(result);
}

function describe(result) {
  const summary = element("span", result.error ? sentence(result.error) : confidenceOf(result));
  summary.classList.toggle("error", hasFailed(result));
  const caption = element("small", result.name);
  if (result.readings && isDoubtful(result)) caption.append(" · ", Object.assign(element("span", confidenceOf(result)), { className: "low" }));
  rows.get(result).replaceChildren(result.readings ? typeset(result.latex, summary) : summary, caption);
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
  $("earlier").hidden = results.every((result) => result === shown);
  $("forget-one").hidden = results.length < 2 || !shown;
  $("forget").hidden = !results.length;
}

function openNext(candidates) {
  open(candidates.find((result) => result.id > shown?.id) ?? candidates[0]);
}

$("to-next").onclick = () => openNext(recent());
$("to-failed").onclick = () => openNext(recent().filter(hasFailed));
$("to-list").onclick = () => $("earlier").scrollIntoView();
