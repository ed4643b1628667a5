// A player's own sheet and recent rolls. A change to a gauge is a proposal, for the GM to accept.

import { nameplate } from "../board.js";
import { button, capitalize, field, fold, h, openDialog, part } from "../dom.js";

const wording = (key) => capitalize(key.replace(/_/g, " "));
const isRecord = (value) => typeof value === "object" && value !== null && !Array.isArray(value);
const isBlank = (value) =>
  [null, "", false].includes(value) || (typeof value === "object" && !Object.keys(value).length);
const filled = (record) => Object.entries(record).filter(([, value]) => !isBlank(value));

/** A game's sheet can hold any figures, so they are shown by their shape. */
function figureText(value) {
  if (Array.isArray(value)) return value.map(figureText).join(value.some(isRecord) ? "; " : ", ");
  if (!isRecord(value)) return value === true ? "yes" : String(value);
  const parts = filled(value).filter(([, each]) => each !== 0);
  return parts.map(([key, each]) => `${key.replace(/_/g, " ")} ${figureText(each)}`).join(", ");
}

function figureList(entries) {
  const row = ([key, value]) => h("div", {}, h("dt", {}, wording(key)), h("dd", {}, figureText(value)));
  return entries.length > 0 && h("dl.figures", {}, entries.map(row));
}

function figures(all) {
  const sections = filled(all).filter(([, value]) => isRecord(value));
  return [
    figureList(filled(all).filter(([, value]) => !isRecord(value))),
    sections.map(([key, value]) => [h("h3", {}, wording(key)), figureList(Object.entries(value))]),
  ];
}

function levelText(level) {
  if (Array.isArray(level)) return level.join("; ") || "none";
  return typeof level === "boolean" ? (level ? "yes" : "no") : String(level);
}

/** The controls for a gauge's new level, and a function that reads it. */
function editor({ label, level, low, high, suggestions }) {
  if (typeof level === "number") {
    const input = h("input", { type: "number", min: low, max: high, value: level, required: true });
    return { controls: field(label, input), read: () => input.valueAsNumber };
  }
  const box = (text, checked) => {
    const input = h("input", { type: "checkbox", checked });
    return { input, node: h("label.gauge", {}, text, input) };
  };
  if (typeof level === "boolean") {
    const { input, node } = box(label, level);
    return { controls: node, read: () => input.checked };
  }
  const kept = level.map((entry) => box(entry, true));
  const added = h("input", { maxlength: 64, list: "suggestions" });
  const options = suggestions.map((value) => h("option", { value }));
  return {
    controls: [kept.map(({ node }) => node), field("Add", added), h("datalist", { id: "suggestions" }, options)],
    read: () => [...level.filter((_, index) => kept[index].input.checked), ...[added.value.trim()].filter(Boolean)],
  };
}

function propose(gauge, post) {
  const { controls, read } = editor(gauge);
  async function onsubmit(event) {
    event.preventDefault();
    if (await post("/amend", { gauge: gauge.key, level: read(), was: gauge.level })) dialog.close();
  }
  const buttons = h(
    "div.taps",
    {},
    button("Cancel", () => dialog.close()),
    h("button.primary", {}, "Propose"),
  );
  const hint = h("p.hint", {}, "Nothing changes until the GM accepts it.");
  const dialog = openDialog(
    gauge.label,
    h("h2", {}, gauge.label),
    h("form.stack", { onsubmit }, controls, hint, buttons),
  );
}

export function ownSheet(post) {
  const gauges = part(h("section.panel", { "aria-label": "My sheet" }), ({ card, proposed }) => {
    const row = (gauge) => {
      const waits = gauge.key in proposed && h("span.tag", {}, `proposed: ${levelText(proposed[gauge.key])}`);
      const words = [
        h("span", {}, gauge.label),
        h("span.plate", {}, h("b", {}, levelText(gauge.level), gauge.full > 0 && `/${gauge.full}`), waits),
      ];
      return h(
        "li",
        {},
        button(words, () => propose(gauge, post), "bare.wide"),
      );
    };
    const hint = card.gauges.length > 0 && h("p.hint", {}, "Tap a line to propose a change.");
    return [h("h2", {}, "My sheet"), nameplate(card), h("ul.rows", {}, card.gauges.map(row)), hint];
  });
  const details = part(h("div.stack"), figures);
  const recent = part(h("section.panel", { "aria-label": "My rolls" }), (facts) => {
    const row = (fact) => h("li", {}, h("p", {}, fact.summary), fact.private && h("small", {}, "For your eyes only"));
    return facts.length > 0 && [h("h2", {}, "My rolls"), h("ol.rows.log", {}, facts.map(row))];
  });
  const allFigures = fold("Skills and figures", null, details);

  function show({ sheet: { proposed, figures: all, recent: facts, ...card } }) {
    gauges.show({ card, proposed });
    details.show(all);
    allFigures.hidden = filled(all).length === 0;
    recent.show(facts);
  }
  return Object.assign(h("div.column", {}, gauges, recent, allFigures), { show });
}
