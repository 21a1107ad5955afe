// Small helpers for the page. Names and LaTeX only ever enter it as text.

export const $ = (id) => document.getElementById(id);

export function element(tag, ...children) {
  const made = document.createElement(tag);
  made.append(...children);
  return made;
}

export const sentence = (text) => text[0].toUpperCase() + text.slice(1) + ".";

export const counted = (count, noun) => `${count} ${noun}${count === 1 ? "" : "s"}`;

const urls = new WeakMap();

export const urlOf = (blob) => urls.get(blob) ?? urls.set(blob, URL.createObjectURL(blob)).get(blob);

let clearing;

export function say(message, isFailure = false) {
  $("status").textContent = message;
  $("status").classList.toggle("failure", isFailure);
  clearTimeout(clearing);
  clearing = setTimeout(() => ($("status").textContent = ""), (isFailure ? 6000 : 2500) + 40 * message.length);
}

export const complain = (message) => say(message, true);
