// A document: each page's picture beside what was read from it, and its downloads.

import { exported } from "./api.js";
import { drawBlocks } from "./blocks.js";
import { put } from "./clipboard.js";
import { $, complain, element, say, sentence } from "./dom.js";
import { closeEditor, openEditor, place } from "./formula-editor.js";
import { formulasOf, isUnsure } from "./result.js";

let result = null;
let pages = null; // those of `result` that are drawn; reading again makes new ones
let onEdit = () => {};
const buttons = new Map(); // from a formula to its button

// Pages are added as they arrive, and those that are there stay as they are.
export function showDocument(shown, edited) {
  if (shown.pages !== pages) {
    closeEditor();
    buttons.clear();
    $("sheets").replaceChildren();
    $("chosen").value = shown.place?.pages ?? "";
  }
  [result, pages, onEdit] = [shown, shown.pages, edited];
  $("choice").hidden = !(result.isDocument && result.file && result.hasPages && !result.place.region);
  $("document").hidden = !pages?.length;
  if (!pages) return;
  $("sheets").append(...pages.slice($("sheets").children.length).map(drawPage));
  const warnings = [...new Set(pages.flatMap((page) => page.warnings))];
  $("warnings").textContent = warnings.map(sentence).join(" ");
  $("warnings").hidden = !warnings.length;
  offerDoubts();
}

const offerDoubts = () => ($("to-doubt").hidden = $("next-doubt").hidden = !formulasOf(pages).some(isUnsure));

// The number of the topmost page in view.
export const pageInView = () => pages?.[[...$("sheets").children].findIndex((sheet) => sheet.getBoundingClientRect().bottom > 150)]?.number;

const pictureOf = (number) => result.pictures?.[number] ?? (result.hasPages ? null : result.url);

// The rest of a paragraph is shown where that began, so a formula's picture may be that of the next page.
function edit(formula) {
  const index = pages.findIndex((page) => page.number === formula.page);
  const [url, spot] = [index < 0 ? null : pictureOf(formula.page), $("sheets").children[index]?.querySelector(".original i")];
  openEditor({ formula, button: buttons.get(formula), page: pages.at(index), url, spot }, edited);
}

function drawPage(page) {
  const url = pictureOf(page.number);
  const [original, read] = [element("div"), element("div", ...drawBlocks(page, buttons))];
  [original.className, read.className] = ["original", "typeset"];
  if (!read.children.length) read.append(Object.assign(element("p", "Nothing begins on this page."), { className: "quiet" }));
  for (const formula of formulasOf(page)) buttons.get(formula).onclick = () => edit(formula);
  if (url) {
    const image = Object.assign(element("img"), { src: url, alt: `Page ${page.number}, as it was given`, loading: "lazy" });
    image.style.aspectRatio = page.size.join("/");
    image.onclick = ({ offsetX, offsetY }) => {
      const [x, y] = [offsetX, offsetY].map((offset) => (offset * page.size[0]) / image.clientWidth);
      const formulas = formulasOf(pages).filter((formula) => formula.page === page.number);
      const hit = formulas.filter(({ box }) => box[0] <= x && x <= box[2] && box[1] <= y && y <= box[3]);
      if (hit.length) edit(hit.sort((a, b) => area(a.box) - area(b.box))[0]);
    };
    original.append(image, Object.assign(element("i"), { hidden: true }));
  }
  const title = Object.assign(element("h3", `Page ${page.number}`), { hidden: !result.hasPages });
  return element("article", title, ...(url ? [original] : []), read);
}

const area = ([left, top, right, bottom]) => (right - left) * (bottom - top);

function edited() {
  offerDoubts();
  onEdit(result);
}

function toNextDoubt() {
  const formulas = formulasOf(pages);
  buttons.get(formulas.slice(formulas.indexOf(place?.formula) + 1).find(isUnsure) ?? formulas.find(isUnsure)).click();
}
$("to-doubt").onclick = $("next-doubt").onclick = toNextDoubt;

async function withFile(button, use) {
  button.disabled = true;
  try {
    await use(await exported(result.name, button.dataset.format, pages));
  } catch (error) {
    complain(`That failed: ${error.message.replace(/\.$/, "")}.`);
  } finally {
    button.disabled = false;
  }
}

$("copy-markdown").onclick = () =>
  withFile($("copy-markdown"), async (file) => {
    await put((await file.text()).trim());
    say("Copied the Markdown.");
  });

for (const button of $("downloads").querySelectorAll(".download")) {
  button.onclick = () => {
    const stem = result.name.replace(/\.\w+(?=$|, page \d+$)/, "");
    withFile(button, (file) => {
      const [href, suffix] = [URL.createObjectURL(file), file.type === "application/zip" ? "zip" : button.dataset.format];
      Object.assign(element("a"), { href, download: `${stem}.${suffix}` }).click();
      setTimeout(() => URL.revokeObjectURL(href), 60e3);
    });
  };
}
