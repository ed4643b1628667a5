// Chooses the camera on the set-up page. The picture beside it is the preview.

import { get, send } from "../api.js";
import { capitalize, field, h, part } from "../dom.js";

const STREAM = "stream";
const isStream = (source) => source.includes("://");

function statusLine({ source, watching, trouble }) {
  if (source === "none") return h("p", {}, "No camera. On the GM’s page, photograph each throw.");
  if (trouble) return h("p.warning", {}, `${capitalize(trouble)}.`);
  return h("p", {}, watching ? `Watching ${isStream(source) ? source : "the tray"}.` : "Opening the camera…");
}

/** `onChange` is called when another camera has been chosen. */
export function cameraChoice(onChange) {
  const typing = { autocapitalize: "off", autocomplete: "off", spellcheck: "false", inputmode: "url", required: true };
  const address = h("input", { ...typing, placeholder: "http://192.168.1.30:8080/video" });
  const help = "The app shows it. A password goes in front: http://name:password@…";
  const form = h("form.stack", { onsubmit, hidden: true }, field("Stream’s address", address, help));
  form.append(h("button", {}, "Use this address"));
  const select = h("select", { onchange });
  const status = part(h("div", { role: "status" }), statusLine);
  const node = h("div.stack", { hidden: true }, field("Camera", select), form, status);

  async function choose(source) {
    const now = await send("/camera", { source }, "PUT");
    if (!now) return;
    address.value = "";
    status.show(now);
    onChange();
  }
  function onchange() {
    form.hidden = select.value !== STREAM;
    if (form.hidden) choose(select.value);
  }
  function onsubmit(event) {
    event.preventDefault();
    choose(address.value);
  }

  async function list({ source }) {
    const { cameras } = await get("/cameras");
    const choices = new Map([
      ["auto", "The first that is found"],
      ...cameras.map((camera) => [camera.source, camera.name]),
      [STREAM, "A phone’s camera app"],
      ["none", "None: I photograph the dice"],
    ]);
    const chosen = isStream(source) ? STREAM : source;
    if (!choices.has(chosen)) choices.set(chosen, chosen);
    select.replaceChildren(...Array.from(choices, ([value, name]) => h("option", { value }, name)));
    select.value = chosen;
    form.hidden = chosen !== STREAM;
    node.hidden = false;
  }

  async function refresh() {
    const now = await get("/camera");
    if (now.real && node.hidden) await list(now);
    status.show(now);
  }
  return Object.assign(node, { refresh });
}
