// Rolls that the tray makes out of the table's sight.

import { send } from "../api.js";
import { die } from "../dice.js";
import { fold, h, part } from "../dom.js";
import { audiencePicker, oncePerTap } from "./roll-controls.js";

export function secretRoll() {
  const input = h("input", {
    value: "4d8",
    required: true,
    autocapitalize: "off",
    spellcheck: "false",
    "aria-label": "Dice to roll in secret",
  });
  const audience = audiencePicker("Only me");
  const result = part(h("div", { "aria-live": "polite" }), ({ pools, groups, total, reading, faces }) => {
    const dice = [...pools[0].dice].sort((a, b) => (groups.length ? a.value - b.value : 0));
    return [
      h("div.faces", {}, dice.map(die)),
      h("p", {}, `${groups.join(", ") || faces} · total ${total}`),
      h("small", {}, reading),
    ];
  });
  const roll = oncePerTap(async (pool) => {
    const fact = await send("/secret-roll", { pool, player: audience.player() });
    if (fact) result.show(fact);
  });
  function onsubmit(event) {
    event.preventDefault();
    roll(input.value);
  }
  const form = h("form.row", { onsubmit }, input, h("button", {}, "Roll"));
  return Object.assign(fold("Secret roll", null, form, audience, result), { show: audience.show });
}
