// On the GM's Play tab: the way to the camera's set-up, and a photo that counts as a throw.

import { get, send } from "../api.js";
import { button, capitalize, h, part, plural, say } from "../dom.js";

const REFRESH_MS = 3000;

function advice({ source, watching, trouble, set_up }) {
  if (source === "none") return "";
  const setUp = (text) => h("a", { href: "/setup" }, text);
  if (trouble) return [h("p.warning", {}, `${capitalize(trouble)}.`), setUp("Choose a camera")];
  return watching && !set_up && h("p", {}, "First, ", setUp("set up the camera"), ". It takes a minute.");
}

/** It shows only while there is something to do: with a camera that is set up and working, it is empty. */
export function photoThrow() {
  const input = h("input", { type: "file", accept: "image/*", capture: "environment", hidden: true, onchange });
  input.ariaLabel = "A photo of the dice";
  const take = button("Photograph the dice", () => input.click(), "primary");
  const shown = part(h("div.stack"), (camera) => [
    advice(camera),
    !(camera.watching && camera.set_up) && h("div.taps", {}, take),
  ]);
  const node = h("section.panel", { "aria-label": "Camera", hidden: true }, shown, input);

  async function onchange() {
    const [photo] = input.files ?? [];
    if (!photo) return;
    take.disabled = true;
    const answer = await send("/photo", photo);
    take.disabled = false;
    input.value = "";
    if (answer) say(`Read ${plural(answer.dice.length, "die", "dice")}.`);
  }

  async function refresh() {
    const camera = await get("/camera").catch(() => null);
    if (!camera) return;
    shown.show(camera);
    node.hidden = !camera.real || (camera.watching && camera.set_up);
  }
  refresh();
  setInterval(() => document.hidden || refresh(), REFRESH_MS);
  return node;
}
