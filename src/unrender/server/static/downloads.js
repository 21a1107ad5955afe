// A document's downloads. Whatever is missing or does not typeset is named first.

import { exported } from "./api.js";
import { put } from "./clipboard.js";
import { $, complain, counted, element, say } from "./dom.js";
import { formulasOn, isBroken, tablesOn } from "./doubts.js";
import { pagesOf } from "./result.js";

const MOST_NAMED = 10;
const EXCERPT = 60; // characters

let result = null;
let edit = () => {};

export function offerDownloads(shown, openPart) {
  if (shown !== result) $("objections").close();
  [result, edit] = [shown, openPart];
  const hasTables = pagesOf(result).some((page) => tablesOn(page).length);
  for (const button of $("downloads").querySelectorAll(".tables")) button.hidden = !hasTables;
}

// The runs of pages that have not been read, each as its first number and its name.
function gaps() {
  const runs = [];
  for (const number of result.numbers.filter((number) => !result.pages[number])) {
    if (runs.at(-1)?.[1] === number - 1) runs.at(-1)[1] = number;
    else runs.push([number, number]);
  }
  return runs.map(([first, last]) => ({ first, name: first === last ? `page ${first} is` : `pages ${first}–${last} are` }));
}

// The file itself says where pages are missing.
function pagesToWrite() {
  const standIns = gaps().map(({ first, name }) => {
    const message = `this was written before reading had ended, so ${name} missing`;
    return { number: first, size: [0, 0], tree: [{ kind: "error", message, places: [{ page: first, box: [0, 0, 0, 0] }] }] };
  });
  return [...pagesOf(result), ...standIns].sort((a, b) => a.number - b.number);
}

function objections() {
  const broken = pagesOf(result).flatMap(formulasOn).filter(({ node }) => isBroken(node));
  const named = broken.slice(0, MOST_NAMED).map((part) => {
    const button = element("button", element("code", part.node.latex.slice(0, EXCERPT)));
    button.onclick = () => {
      $("objections").close();
      edit({ ...part, page: result.pages[part.page.number] });
    };
    return element("li", `A formula${result.hasPages ? ` on page ${part.page.number}` : ""} does not typeset: `, button);
  });
  const more = broken.length > MOST_NAMED ? [element("li", `Nor do ${broken.length - MOST_NAMED} more.`)] : [];
  return [...gaps().map(({ name }) => element("li", `So far, ${name} missing.`)), ...named, ...more];
}

const markdownOptions = () => ({ maths: $("maths").value, page_markers: $("page-markers").checked });

function take(button, fields, use) {
  async function proceed() {
    $("objections").close();
    button.disabled = true;
    const stem = result.name.replace(/\.\w+(?=$|, page \d+$)/, "") + (gaps().length ? " (incomplete)" : "");
    try {
      await use(await exported({ name: result.name, pages: pagesToWrite(), ...markdownOptions(), ...fields }), stem);
    } catch (error) {
      complain(`That failed: ${error.message.replace(/\.$/, "")}.`);
    } finally {
      button.disabled = false;
    }
  }
  const items = objections();
  if (!items.length) return proceed();
  $("objections").querySelector("ul").replaceChildren(...items);
  $("anyway").onclick = proceed;
  $("objections").showModal();
}
$("not-yet").onclick = () => $("objections").close();

$("copy-markdown").onclick = () =>
  take($("copy-markdown"), { format: "md", embeds: false }, async (file) => {
    const text = (await file.text()).trim();
    await put(text);
    const figures = text.match(/(?<!\\)!\[|<img /g)?.length;
    say(`Copied the Markdown.${figures ? ` It only names its ${counted(figures, "picture")}, which a download holds.` : ""}`);
  });

for (const button of $("downloads").querySelectorAll(".download")) {
  const { format } = button.dataset;
  button.onclick = () =>
    take(button, { format }, (file, stem) => {
      const href = URL.createObjectURL(file);
      Object.assign(element("a"), { href, download: `${stem}.${file.type === "application/zip" ? "zip" : format}` }).click();
      setTimeout(() => URL.revokeObjectURL(href), 60e3);
    });
}
