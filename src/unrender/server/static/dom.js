// Small helpers for the page. Names and LaTeX only ever enter it as text.

export const $ = (id) => document.getElementById(id);

export function element(tag, ...children) {
  const made = document.createElement(tag);
  made.append(...children);
  return made;
}

export const sentence = (text) => text[0].toUpperCase() + text.slice(1) + ".";

export function typeset(latex, into, displayMode) {
  into.classList.remove("error");
  try {
    katex.render(`\\displaystyle ${latex}`, into, { displayMode, strict: false, maxSize: 50, macros: { "\\textsc": "\\text" } });
  } catch (error) {
    into.classList.add("error");
    into.textContent = error.rawMessage ?? error.message;
  }
  return into;
}

let clearing;

export function say(message) {
  $("status").textContent = message;
  clearTimeout(clearing);
  clearing = setTimeout(() => ($("status").textContent = ""), 2500 + 40 * message.length);
}

// navigator.clipboard exists only on HTTPS and localhost. The older command works over plain HTTP too.
export async function copy(text) {
  let copied = false;
  const put = (event) => {
    event.clipboardData.setData("text/plain", text);
    event.preventDefault();
    copied = true;
  };
  const [focused, holder] = [document.activeElement, element("textarea", text)];
  holder.style = "position: fixed; top: 0; opacity: 0";
  holder.readOnly = true;
  document.body.append(holder);
  holder.select();
  document.addEventListener("copy", put);
  document.execCommand("copy");
  document.removeEventListener("copy", put);
  holder.remove();
  focused?.focus({ preventScroll: true });
  if (copied) return;
  if (!navigator.clipboard) throw new Error("the browser did not allow copying; press the button again");
  await navigator.clipboard.writeText(text);
}
