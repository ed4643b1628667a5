// Shows the tray whose dice are which colour.

import { get, send } from "../api.js";
import { button, fold, h, part, say } from "../dom.js";

const SWATCH = { width: "1.1em", height: "1.1em", borderRadius: "0.25em", border: "1px solid #fff6", flex: "none" };
const MAX_SWATCHES = 6;

export function diceColours() {
  const load = () => get("/dice-colours").then(list.show, (error) => say(error.message));
  async function change(owner, forget) {
    const answer = await send("/dice-colours", { owner, forget });
    if (!answer) return;
    say(answer.remark.replace(/^Too alike: (.*)/, "Not saved: these are too like $1’s dice."));
    list.show({ owners: answer.owners });
  }
  const swatch = (background) => h("span", { style: { ...SWATCH, background } });
  const row = ({ id, name, colours }) =>
    h(
      "li",
      {},
      h(
        "span.plate",
        {},
        h("b", {}, name),
        colours.length ? colours.slice(0, MAX_SWATCHES).map(swatch) : h("small", {}, "not shown yet"),
      ),
      h(
        "div.taps",
        {},
        button("These are theirs", () => change(id, false), "", { "aria-label": `These are ${name}’s dice` }),
        colours.length > 0 && button("Forget", () => change(id, true), "", { "aria-label": `Forget ${name}’s dice` }),
      ),
    );
  const list = part(h("ul.rows"), ({ owners }) => owners.map(row));
  const how = h(
    "p",
    {},
    "Put one person’s dice in the tray, and tap under their name. The GM can then throw at the same time as a player, and a player’s rolls carry their name.",
  );
  return fold("Dice colours", load, how, list);
}
