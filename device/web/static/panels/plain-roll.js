// Asks the table for a roll that is no part of the game's rules.

import { call } from "../api.js";
import { button, field, fold, h, part, say } from "../dom.js";
import { audiencePicker, oncePerTap } from "./roll-controls.js";

const EXAMPLES = ["1d20", "2d20kh1", "4d6kh3", "1d100"];
const MAX_RECENT = 6;

export function plainRoll() {
  const typing = { autocapitalize: "off", autocomplete: "off", spellcheck: "false", maxlength: 200 };
  const roll = h("input", { ...typing, placeholder: "2d20kh1+5" });
  const label = h("input", { maxlength: 64, placeholder: "Wandering monsters" });
  const warning = h("p.warning", { role: "alert", hidden: true });
  const audience = audiencePicker("Everyone");
  let recent = EXAMPLES;
  const again = part(h("div.taps", { role: "group", "aria-label": "Recent rolls" }), (rolls) =>
    rolls.map((text) => button(text, () => ask(text))),
  );

  const ask = oncePerTap(async (text) => {
    try {
      const answer = await call("POST", "/rolls", { roll: text, label: label.value, player: audience.player() });
      say(`Asked for ${(await answer.json()).reading}`);
    } catch (error) {
      warning.textContent = error.message;
      warning.hidden = false;
      return;
    }
    warning.hidden = true;
    label.value = "";
    if (text) recent = [...new Set([text, ...recent])].slice(0, MAX_RECENT);
    again.show(recent);
    node.open = false;
    scrollTo(0, 0);
  });

  const onsubmit = (event) => {
    event.preventDefault();
    ask(roll.value.trim());
  };
  const help = "As in Roll20 or Foundry, such as 4d6r1k3, 2d6!, 10d10>=8 or 4dF. Leave it empty for any dice.";
  const fields = [field("Dice", roll, help), field("What for (optional)", label), audience];
  const form = h("form.stack", { onsubmit }, fields, warning, h("button.primary", {}, "Ask for the roll"));
  const node = fold("Plain roll", null, form, again);
  again.show(recent);
  return Object.assign(node, { show: audience.show });
}
