// The mock tray: rendered dice go through the real reader, and the buttons through the real pins.

import { coalesced, follow, get, send, showPicture } from "../api.js";
import { board, recentRolls, turnOrder } from "../board.js";
import { die, shapes } from "../dice.js";
import { button, fold, h, part, plural, say } from "../dom.js";
import { KEYS, onButtonKeys, onLetter } from "../keys.js";
import { markedPicture } from "../marks.js";
import { campaigns } from "../panels/campaigns.js";

const COLOURS = ["white", "grey", "black", "red", "orange", "yellow", "green", "blue", "purple", "pink", "brown"];
const HOLD_MS = 600;
const FELT_MS = 1000; // sweeping the felt from elsewhere changes no view, so it is polled too
const MAX_RECENT = 3;

/** The dice that have been picked up for the next throw. */
function hand() {
  let picked = [];
  function set(dice) {
    picked = dice;
    held.show(picked);
  }
  const options = COLOURS.map((name) => h("option", {}, name));
  // Dice that were picked up before any colour was chosen take it too.
  const onchange = () => set(picked.map((each) => ({ ...each, colour: each.colour ?? (colour.value || null) })));
  const colour = h("select", { "aria-label": "Colour", onchange }, h("option", { value: "" }, "any colour"), options);
  const putDown = (each, index) =>
    button(die(each), () => set(picked.filter((_, at) => at !== index)), "bare", {
      "aria-label": `Put down a d${each.sides}`,
    });
  const add = (sides) => set([...picked, { sides, colour: colour.value || null }].sort((a, b) => a.sides - b.sides));
  const pickUp = ({ sides }) =>
    button(die({ sides }), () => add(sides), "bare", { "aria-label": `Pick up a d${sides}` });
  const held = part(h("div.faces.hand"), (dice) =>
    dice.length ? dice.map(putDown) : h("span.hint", {}, "Pick up dice, or just throw what the tray asks for."),
  );
  function take() {
    const dice = picked;
    set([]);
    const pool = dice.map(({ sides }) => `d${sides}`).join("+");
    return dice.length ? { pool, colours: dice.map((each) => each.colour) } : { colour: colour.value || null };
  }
  set([]);
  return Object.assign(h("div.bag", {}, h("div.faces", {}, shapes.map(pickUp), colour), held), { take });
}

function device(oled, press) {
  function key(name) {
    let downAt = 0;
    const onpointerdown = (event) => {
      downAt = event.timeStamp;
    };
    const onclick = (event) => press({ button: name, held: event.detail > 0 && event.timeStamp - downAt > HOLD_MS });
    return button(name.toUpperCase(), onclick, "key", { onpointerdown });
  }
  const holds = [button("Hold BACK: undo", () => press(KEYS.u)), button("Hold OK: menu", () => press(KEYS.m))];
  return h(
    "section.device",
    { "aria-label": "The tray’s screen and buttons" },
    oled,
    h("div.keys", {}, ["back", "up", "down", "ok"].map(key)),
    h("div.taps", {}, holds),
    h("p.hint", {}, "Keys: W and S, A back, D OK, M menu, U undo, T throw"),
  );
}

/** A button that picks a photo. One may also be dropped anywhere on the page. */
function photoButton(onPhoto) {
  const onchange = () => {
    onPhoto(input.files?.[0]);
    input.value = "";
  };
  const input = h("input", { type: "file", accept: "image/*,.heic", hidden: true, onchange });
  addEventListener("dragover", (event) => event.preventDefault());
  addEventListener("drop", (event) => {
    event.preventDefault();
    onPhoto(event.dataTransfer?.files[0]);
  });
  return [button("Your photo…", () => input.click()), input];
}

export default function (main) {
  const felt = markedPicture("/camera.jpg", "What the camera sees");
  const oled = h("img.oled", { alt: "The tray’s screen", width: 128, height: 64 });
  const [stage, order, recent, dice] = [board({ withChoices: true }), turnOrder(), recentRolls(), hand()];

  const refreshFelt = coalesced(() => get("/mock/felt").then(felt.show, () => {})); // the stream reports a lost tray

  // One request at a time, in the order in which they were made.
  let queue = Promise.resolve();
  function post(path, body) {
    const answer = queue.then(() => send(`/mock/${path}`, body));
    queue = answer.then(refreshFelt);
    return answer;
  }
  const press = (key) => post("press", key);
  const toss = (options = {}) => post("throw", { ...dice.take(), ...options });
  async function throwPhoto(photo) {
    const answer = photo && (await post("photo", photo));
    if (!answer) return;
    const count = answer.dice.length;
    say(count ? `Read ${plural(count, "die", "dice")}. Tap one to correct it.` : "No dice were found in that photo.");
  }
  onButtonKeys(press);
  onLetter((letter) => letter === "t" && toss());

  const others = [
    button("With a logo", () => toss({ logo: true })),
    button("One cocked", () => toss({ cocked: true })),
    button("Clear", () => post("clear")),
    photoButton(throwPhoto),
  ];
  const throwing = h("section.panel.throwing", { "aria-label": "Throwing" }, dice, h("div.taps", {}, others));
  const games = campaigns();
  const ok = button("OK", () => press(KEYS.d));
  const bar = h(
    "div.bar",
    {},
    button("Throw", () => toss(), "primary"),
    ok,
  );
  const columns = [
    h("div.column", {}, h("section.panel.felt", { "aria-label": "The felt" }, felt, bar), throwing, order),
    h("aside", {}, device(oled, press), stage, recent, fold("Play another game", games.refresh, games)),
  ];
  main.append(h("div.columns", {}, columns));

  setInterval(() => document.hidden || refreshFelt(), FELT_MS);
  follow("/gm/events", (view) => {
    showPicture(oled, "/oled.png");
    refreshFelt();
    stage.show(view);
    games.show(view);
    [ok.textContent, ok.disabled] = [view.ok ? `OK: ${view.ok}` : "OK", !view.ok];
    order.show(view.roster);
    recent.show(view.recent.slice(0, MAX_RECENT));
  });
}
