// Builds elements. Text is only ever added as text, so a name can hold anything.

const SVG_TAGS = new Set(["svg", "path", "text", "polygon", "circle"]);
const TOAST_MS = 7000;

/**
 * @template {string} Selector
 * @typedef {Selector extends `${infer Tag}.${string}` ? Tag : Selector} TagOf
 */

/**
 * Creates an element from a selector such as "p.hint". Children that are false, null or "" are left out.
 * @template {string} Selector
 * @param {Selector} selector
 * @param {Record<string, any>} attributes
 * @returns {TagOf<Selector> extends keyof HTMLElementTagNameMap ? HTMLElementTagNameMap[TagOf<Selector>] : HTMLElement}
 */
export function h(selector, attributes = {}, ...children) {
  const [tag, ...classes] = selector.split(".");
  const node = SVG_TAGS.has(tag)
    ? document.createElementNS("http://www.w3.org/2000/svg", tag)
    : document.createElement(tag);
  node.classList.add(...classes.filter(Boolean));
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) node.addEventListener(name.slice(2), value);
    else if (name === "style") Object.assign(node.style, value);
    else if (value !== false && value != null) node.setAttribute(name, value === true ? "" : value);
  }
  node.append(...flatten(children));
  return /** @type {any} */ (node);
}

const flatten = (children) => [children].flat(Infinity).filter((child) => child || child === 0);

export const fill = (node, ...children) => node.replaceChildren(...flatten(children));

export const button = (label, onclick, classes = "", attributes = {}) =>
  h(`button.${classes}`, { type: "button", onclick, ...attributes }, label);

export const field = (label, control, help = "") =>
  h("label.field", {}, h("span", {}, label), control, help && h("small", {}, help));

export const panel = (title, ...children) => h("section.panel", { "aria-label": title }, h("h2", {}, title), children);

/** A panel that starts closed. */
export function fold(title, onOpen, ...children) {
  const ontoggle = (event) => event.target.open && onOpen?.();
  return h("details.panel", { ontoggle }, h("summary", {}, h("h2", {}, title)), children);
}

/**
 * Gives `node` a `show(data)` that redraws it only when the data has changed, and keeps the keyboard focus.
 * @template {HTMLElement} T
 * @param {T} node
 * @param {(data: any) => unknown} draw
 */
export function part(node, draw) {
  let drawn = "";
  /** @returns {HTMLElement[]} */
  const controls = () => Array.from(node.querySelectorAll("button, input, select, summary"));
  function show(data) {
    const json = JSON.stringify(data);
    if (json === drawn) return;
    drawn = json;
    const focused = controls().findIndex((control) => control.matches(":focus"));
    fill(node, draw(data));
    if (focused >= 0) (controls()[focused] ?? controls()[0])?.focus({ preventScroll: true });
  }
  return Object.assign(node, { show });
}

/** Opens a modal dialog, which is removed when it closes. */
export function openDialog(label, ...children) {
  const dialog = h("dialog", { "aria-label": label, tabindex: -1, onclose: () => dialog.remove() }, children);
  document.body.append(dialog);
  dialog.showModal();
  if (dialog.scrollTop > 0) {
    dialog.focus(); // its autofocus is further down than the screen is high
    dialog.scrollTop = 0;
  }
  return dialog;
}

export const loadStyles = (href) => document.head.append(h("link", { rel: "stylesheet", href }));

export function download(blob, name) {
  const href = URL.createObjectURL(blob);
  h("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/** The page's security policy allows blob: pictures, but not data: ones. */
export function pngImage(base64, alt, classes) {
  const bytes = Uint8Array.from(atob(base64), (character) => character.charCodeAt(0));
  const src = URL.createObjectURL(new Blob([bytes], { type: "image/png" }));
  return h(`img.${classes}`, { src, alt, onload: () => URL.revokeObjectURL(src) });
}

export const capitalize = (text) => text.charAt(0).toUpperCase() + text.slice(1);

export const plural = (count, one, many = `${one}s`) => `${count} ${count === 1 ? one : many}`;

const toast = h("p", { id: "toast", role: "alert" });
let toastTimer = 0;

/** Shows a toast. It goes inside any open dialog, because a modal dialog covers the rest of the page. */
export function say(text) {
  (Array.from(document.querySelectorAll("dialog[open]")).at(-1) ?? document.body).append(toast);
  toast.textContent = capitalize(text);
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => toast.replaceChildren(), TOAST_MS);
}
