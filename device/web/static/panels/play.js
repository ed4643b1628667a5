// The GM's Play tab: the board, every choice as one tap, and the buttons.

import { send } from "../api.js";
import { board, recentRolls } from "../board.js";
import { button, capitalize, h, part } from "../dom.js";
import { onButtonKeys } from "../keys.js";
import { clips } from "./clips.js";
import { corrections, dieInQuestion } from "./corrections.js";
import { enterDice } from "./enter-dice.js";
import { photoThrow } from "./photo-throw.js";
import { plainRoll } from "./plain-roll.js";
import { playerRequests } from "./players.js";
import { roster } from "./roster.js";
import { secretRoll } from "./secret-roll.js";

const DOUBLE_TAP_MS = 350; // the second half of a double tap must not land on the next screen
const MAX_RECENT = 3;

/** Sorts the view's taps by where the page puts them. */
function arrange(view) {
  const taps = view.taps.map((tap, index) => ({ ...tap, index }));
  const at = (place) => taps.filter((tap) => tap.place === place);
  const inMenu = (...roles) => at("menu").filter((tap) => roles.includes(tap.role));
  const asksToUndo = at("ok").some((tap) => tap.role === "undo" || tap.role === "redo");
  const suggest = (tap, index) => ({ ...tap, suggested: view.choices.length > 0 && index === view.cursor });
  const buttons = [...(asksToUndo ? [] : inMenu("undo")), ...at("back"), ...at("ok")];
  return {
    followUps: at("choice").filter((tap) => tap.role === "follow_up"),
    choices: (view.correcting ? [] : at("choice").map(suggest)).filter((tap) => tap.role !== "follow_up"),
    menu: at("menu").filter((tap) => !["undo", "redo", "reopen"].includes(tap.role)),
    revisions: asksToUndo ? [] : inMenu("reopen", "redo"),
    buttons: buttons.map((tap) => ({ ...tap, label: capitalize(tap.label) })),
  };
}

/** UP and DOWN, where they change a value. */
function dialButtons(press) {
  return part(h("div.taps.dial"), (name) => {
    const turn = (sign, way) => button(sign, () => press({ button: way }), "", { "aria-label": `${name} ${way}` });
    return name && [turn("▼", "down"), h("span", {}, name), turn("▲", "up")];
  });
}

export function play() {
  let revision;
  let tappedAt = -Infinity;
  function tapButton({ label, index, place, tick, suggested }) {
    const onclick = (event) => {
      if (event.detail > 1 && event.timeStamp - tappedAt < DOUBLE_TAP_MS) return;
      tappedAt = event.timeStamp;
      send("/tap", { revision, index });
      menuDialog.close();
      if (!tick) scrollTo(0, 0);
    };
    if (tick) return button(tick.name, onclick, "tick", { role: "checkbox", "aria-checked": String(tick.on) });
    return button(label, onclick, place === "ok" ? "primary" : suggested ? "suggested" : "");
  }
  const tapGroup = (label) =>
    part(h("div.taps", { role: "group", "aria-label": label }), (taps) => taps.map(tapButton));
  const [choices, menu, revisions] = [tapGroup("Choices"), tapGroup("Actions"), tapGroup("Redo or reopen")];
  const followUps = tapGroup("With this result");

  const close = button("Close", () => menuDialog.close());
  const menuDialog = h("dialog.menu", { "aria-label": "Menu", closedby: "any" }, h("h2", {}, "Menu"), menu, close);
  const menuButton = button("Menu", () => menuDialog.showModal());
  const bar = part(h("div.bar", { role: "group", "aria-label": "Buttons" }), (taps) => [
    menuButton,
    taps.map(tapButton),
  ]);

  const press = (key) => send("/press", { revision, ...key });
  const [stage, dial, recent] = [board({ withChoices: false }), dialButtons(press), recentRolls()];
  onButtonKeys((key) => stage.offsetParent && press(key));

  // Each of these may have `show(view)`.
  /** @type {any[]} */
  const [question, requests, ...belowChoices] = [dieInQuestion(), playerRequests(), corrections(), enterDice()];
  /** @type {any[]} */
  const [people, ...tools] = [roster(), plainRoll(), secretRoll(), clips()];

  function show(view) {
    revision = node.dataset.revision = view.revision;
    const taps = arrange(view);
    const asksOfDie = view.pools.some((pool) => pool.dice.some((die) => die.asked));
    followUps.show(taps.followUps);
    choices.show(taps.choices);
    choices.classList.toggle("after-dice", Boolean(view.verdict) || asksOfDie);
    menu.show(taps.menu);
    revisions.show(taps.revisions);
    bar.show(taps.buttons);
    dial.show(view.dial);
    recent.show(view.recent.slice(0, MAX_RECENT));
    for (const each of [stage, question, requests, ...belowChoices, people, ...tools]) each.show?.(view);
  }
  const column = h("div.column", {}, stage, photoThrow(), question, followUps, requests, dial, choices, belowChoices);
  const node = h("div.columns.play", {}, column, h("aside", {}, people, recent, revisions, tools), bar, menuDialog);
  return Object.assign(node, { show });
}
