// Builds elements. Text is only ever added as text, so a name can hold anything.

const SVG_TAGS = new Set(["svg", "path", "text", "polygon", "circle"]);

export function h(spec, attributes = {}, ...children) {
  const [tag, ...classes] = spec.split(".");
  const node = SVG_TAGS.has(tag)
    ? document.createElementNS("http://www.w3.org/2000/svg", tag)
    : document.createElement(tag);
  node.classList.add(...classes.filter(Boolean));
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) node.addEventListener(name.slice(2), value);
    else if (name === "style") Object.assign(node.style, value);
    else if (value !== false && value != null) node.setAttribute(name, value === true ? "" : value);
  }
  node.append(...present(children));
  return node;
}

const present = (children) => [children].flat(Infinity).filter((child) => child || child === 0);

export const button = (label, onclick, look = "", more = {}) =>
  h(`button.${look}`, { type: "button", onclick, ...more }, label);

export const panel = (title, ...children) =>
  h("section.panel", { "aria-label": title }, h("h2", {}, title), children);

export function fold(title, onOpen, ...children) {
  const ontoggle = (event) => event.target.open && onOpen?.();
  return h("details.panel", { ontoggle }, h("summary", {}, title), children);
}

// A part of the page that is drawn again only when its data changes, and keeps the keyboard's place.
export function part(node, draw) {
  let drawn;
  node.show = (data) => {
    const text = JSON.stringify(data);
    if (text === drawn) return;
    drawn = text;
    const controls = () => [...node.querySelectorAll("button, input, summary")];
    const place = controls().indexOf(document.activeElement);
    node.replaceChildren(...present(draw(data)));
    if (place >= 0) (controls()[place] ?? controls()[0])?.focus({ preventScroll: true });
  };
  return node;
}

let fading;
export function say(text) {
  const toast = document.getElementById("toast");
  toast.textContent = text && text[0].toUpperCase() + text.slice(1);
  clearTimeout(fading);
  fading = setTimeout(() => (toast.textContent = ""), 7000);
}
