// Aiming the camera, outlining the tray, and teaching it dice.

import { bannerFor, call, get, pause, send, setBanner, showPicture } from "../api.js";
import { button, h, panel, part, plural, say } from "../dom.js";
import { outline } from "../outline.js";
import { backup } from "../panels/backup.js";
import { cameraChoice } from "../panels/camera-choice.js";
import { diceColours } from "../panels/dice-colours.js";
import { lessons, teach } from "../panels/lessons.js";

const PARTS = { camera: "Camera", oled: "OLED", buttons: "Buttons", bridge: "Pico", storage: "Storage" };
const PICTURE_MS = 250;
const PICTURES_PER_METER = 4;
const RENEW_MS = 2000;

/** Keeps the tray from playing the dice that are laid for teaching or measuring, while this page is open. */
function setupMode() {
  const change = (action) =>
    call("POST", "/setup/mode", { action }, { keepalive: true })
      .then((response) => response.json())
      .then(({ on }) => node.show(on))
      .catch((error) => setBanner(bannerFor(error)));
  const node = part(h("section.panel.mode", { "aria-label": "Play" }), (on) => [
    h(
      `p.${on ? "" : "warning"}`,
      {},
      on ? "Play is paused while this page is open." : "Dice in the tray count as throws.",
    ),
    button(on ? "Play on" : "Pause play", () => change(on ? "stop" : "start")),
  ]);
  change("start");
  setInterval(() => document.hidden || change("renew"), RENEW_MS);
  addEventListener("visibilitychange", () => change(document.hidden ? "stop" : "start"));
  return node;
}

const gauge = (name, value, low) =>
  h("label.gauge", {}, name, h("meter", { value, max: 100, low, high: 100, optimum: 80 }), h("b", {}, value));

function meterRows(meter) {
  if (!meter) return h("p", {}, "No picture. Check the camera.");
  const seen = `Sees ${plural(meter.dice, "die", "dice")}, about ${meter.die_px} pixels wide.`;
  return [
    gauge("Focus", meter.focus, 45),
    gauge("Light", meter.light, 15),
    h("p", {}, meter.dice ? seen : "Put a few dice in the tray."),
    meter.warnings.map((warning) => h("p.warning", {}, `⚠ ${warning}`)),
  ];
}

const partRows = (states) =>
  Object.keys(states).map((key) => {
    const state = h(`span.tag.${states[key] === "failed" ? "bad" : ""}`, {}, states[key]);
    return h("li", {}, h("span.plate", {}, h("b", {}, PARTS[key] ?? key), state));
  });

export default async function (main, about) {
  const [image, corners] = [h("img", { alt: "What the camera sees now", hidden: true }), outline()];
  const [meters, parts] = [part(h("div"), meterRows), part(h("ul.rows"), partRows)];
  async function save(body) {
    const answer = await send("/setup", body, "PUT");
    if (answer?.saved) corners.show(answer.floor);
    if (answer) say(answer.remark);
  }
  const buttons = [
    about.mock && button("Throw some dice", () => send("/mock/throw", { pool: "3d6", logo: true })),
    button("Find the tray and measure the dice", () => save({})),
    button("Save this outline", () => save({ floor: corners.floor() }), "primary"),
  ];
  const steps = h(
    "ol.hint",
    { style: { listStyle: "decimal", paddingLeft: "1.4em" } },
    h("li", {}, "Point the camera straight down at the tray, and put in a few dice, your palest among them."),
    h("li", {}, "Find the tray. If the outline is off, drag its corners to the floor’s edge and save it."),
    h("li", {}, h("a", { href: "/gm" }, "Play"), "."),
  );
  const choice = cameraChoice(() => corners.show([]));
  const camera = panel("Camera", choice, h("div.picture", {}, image, corners), steps, h("div.taps", {}, buttons));
  const taught = lessons();
  const columns = [
    h("div.column", {}, setupMode(), camera, panel("Focus and light", meters)),
    h("aside", {}, teach(taught.refresh), taught, diceColours(), backup(), panel("Parts", parts)),
  ];
  main.append(h("div.columns", {}, columns));

  async function measure() {
    const [setup] = await Promise.all([get("/setup"), choice.refresh()]);
    if (!corners.floor().length) corners.show(setup.floor);
    meters.show(setup.meter);
    parts.show(setup.parts);
    setBanner("");
  }
  for (let count = 0; ; count++) {
    if (!document.hidden) await showPicture(image, "/camera.jpg");
    if (!document.hidden && count % PICTURES_PER_METER === 0)
      await measure().catch((error) => setBanner(bannerFor(error)));
    await pause(PICTURE_MS);
  }
}
