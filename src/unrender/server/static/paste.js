// Pasting without a keyboard. Over plain HTTP no script may read the clipboard, so there is a field to hold a finger on.

import { $, complain } from "./dom.js";

export const NO_PICTURE = "The clipboard holds no picture.";

async function pictures() {
  const files = [];
  for (const item of await navigator.clipboard.read()) {
    const type = item.types.find((type) => type.startsWith("image/"));
    if (type) files.push(new File([await item.getType(type)], "Pasted picture", { type }));
  }
  return files;
}

function offerField() {
  $("paste-field").hidden = false;
  $("paste-field").focus();
}

export function onPasteButton(take) {
  $("paste").onclick = () => {
    if (!navigator.clipboard?.read) return offerField();
    pictures().then((files) => (files.length ? take(files) : complain(NO_PICTURE)), offerField);
  };
}

// The document's own handler takes what is pasted. Nothing stays in the field.
$("paste-field").oninput = () => $("paste-field").replaceChildren();
