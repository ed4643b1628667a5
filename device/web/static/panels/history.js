// The campaign's record, and rolls for the GM's eyes alone.

import { call, send } from "../api.js";
import { die } from "../dice.js";
import { button, fold, h, part, say } from "../dom.js";

const EXPORTS = { Markdown: ["markdown", "md"], CSV: ["csv", "csv"], JSON: ["json", "jsonl"] };
const MOST_SHOWN = 200;

const fetchHistory = (format) => call("GET", `/history?format=${format}`).catch((error) => say(error.message));

export function history() {
  const lines = part(h("ol.rows.log.scroll", { tabindex: 0 }), (all) => all.map((line) => h("li", {}, line)));
  const load = async () => {
    const text = (await (await fetchHistory("text"))?.text()) ?? "";
    lines.show(text.split("\n").filter(Boolean).slice(-MOST_SHOWN).reverse());
  };
  const save = async ([format, ending]) => {
    const blob = await (await fetchHistory(format))?.blob();
    if (blob) h("a", { href: URL.createObjectURL(blob), download: `dicetray-history.${ending}` }).click();
  };
  const saves = Object.entries(EXPORTS).map(([name, kind]) => button(`Save ${name}`, () => save(kind)));
  return fold("History", load, h("div.taps", {}, saves), lines);
}

export function secretRolls() {
  const field = h("input", { value: "4d8", required: true, "aria-label": "Dice to roll in secret" });
  const result = part(h("div", { "aria-live": "polite" }), (fact) => [
    h("div.dice", {}, fact.pools[0].dice.toSorted((a, b) => a.value - b.value).map(die)),
    h("p", {}, `${fact.groups.join(", ")} · total ${fact.total}`),
  ]);
  const onsubmit = async (event) => {
    event.preventDefault();
    const fact = await send("/secret-roll", { pool: field.value });
    if (fact) result.show(fact);
  };
  return fold("Secret roll", null, h("form.row", { onsubmit }, field, h("button", {}, "Roll")), result);
}
