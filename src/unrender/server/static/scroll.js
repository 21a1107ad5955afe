// Brings a result into view, but never moves the page under the user's hand.

import { $ } from "./dom.js";

let following = null;

// Of a result that is taller than the screen, the top is shown: its warning is there.
export function reveal() {
  $("outcome").scrollIntoView({ block: $("outcome").offsetHeight > innerHeight - 32 ? "start" : "nearest" });
}

// From now until the user does something else, the page follows the shown result as it arrives, as far as `anchor`
// stays in view.
export function startFollowing(anchor) {
  following = { anchor };
}

export function followAnswer() {
  if (!following) return;
  reveal();
  following.anchor?.scrollIntoView({ block: "nearest", inline: "nearest" });
}

for (const type of ["pointerdown", "keydown", "wheel"]) {
  addEventListener(type, () => (following = null), { capture: true, passive: true });
}

// A page that got shorter would scroll too.
addEventListener("pointerdown", () => (document.body.style.minHeight = `${document.body.offsetHeight}px`));
for (const type of ["pointerup", "pointercancel"]) addEventListener(type, () => (document.body.style.minHeight = ""));
