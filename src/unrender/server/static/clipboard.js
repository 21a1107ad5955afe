// The copy buttons.

import { convert } from "./api.js";
import { $, complain, element, say } from "./dom.js";

// navigator.clipboard exists only on HTTPS and localhost. The older command works over plain HTTP too.
export async function put(text) {
  let isAsked = false;
  const give = (event) => {
    event.clipboardData.setData("text/plain", text);
    event.preventDefault();
    isAsked = true;
  };
  const [focused, holder] = [document.activeElement, element("textarea", text || " ")];
  holder.style = "position: fixed; top: 0; opacity: 0";
  holder.readOnly = true;
  document.body.append(holder);
  holder.select();
  document.addEventListener("copy", give);
  const isCopied = document.execCommand("copy") && isAsked;
  document.removeEventListener("copy", give);
  holder.remove();
  focused?.focus({ preventScroll: true });
  if (isCopied) return;
  if (!navigator.clipboard) throw new Error("the browser did not allow it; press the button again");
  await navigator.clipboard.writeText(text);
}

// Some browsers allow copying only at the very click, so a conversion is kept: a second click needs no waiting.
let converted = {};
let latest = new AbortController();

async function copy(button) {
  const [latex, { format, hint = "" }] = [$("latex").value, button.dataset];
  latest.abort(); // or a slower conversion would replace this one
  const { signal } = (latest = new AbortController());
  if (converted.latex !== latex) converted = { latex };
  const texts = converted;
  try {
    say("Copying…");
    await put(texts[format] ?? (texts[format] = await convert(latex, format, signal)));
    say(`Copied ${button.textContent}. ${hint}`);
  } catch (error) {
    if (signal.aborted) return;
    // An earlier formula that stayed there would be pasted in place of this one.
    const state = await put("").then(() => "is now empty", () => "still holds what it held before");
    complain(`Copying failed: ${error.message.replace(/\.$/, "")}. The clipboard ${state}.`);
  }
}

for (const button of $("copies").querySelectorAll("button")) button.onclick = () => copy(button);
