// What the whole table sees: the screen's words, the dice, the order and the last rolls.

import { die, shapes } from "./dice.js";
import { h, part, plural } from "./dom.js";

const MAX_DICE_TO_THROW = 24;
const MAX_CHOICES = 8;

/** A game that scores rows of dice marks those that count. Any other has sets, of which one is kept. */
function side({ name, kept, groups }, scoredRows) {
  const group = ({ label, kept: isKept, dice }) => {
    const caption = scoredRows ? "" : isKept ? `keeps ${label}` : dice.length > 1 && label;
    const style = isKept ? "kept" : kept || scoredRows ? "spare" : "";
    return h(`li.set.${style}`, {}, h("div.dice", {}, dice.map(die)), caption && h("small", {}, caption));
  };
  const count = groups.flatMap(({ dice }) => dice).length;
  const heading = h("h2", {}, name, h("small", {}, plural(count, "die", "dice")));
  return h("div.side", {}, heading, h("ul.sets", {}, groups.map(group)));
}

function diceToThrow({ pool, dice }) {
  const all = dice ?? shapes.flatMap(({ sides }) => Array(pool[`d${sides}`] ?? 0).fill({ sides }));
  return all.length <= MAX_DICE_TO_THROW && h("div.dice", { role: "group", "aria-label": "To throw" }, all.map(die));
}

/** Returns a function that puts full names in place of the OLED's short ones. `names` has the full by the short. */
function speller(names) {
  const full = Object.values(names).map((name) => [name, name]); // so that "Ada Quill" is not taken for "Ada"
  const pairs = [...full, ...Object.entries(names)];
  const spelt = new Map();
  for (const [short, name] of pairs) spelt.set(short.toUpperCase(), name.toUpperCase()).set(short, name);
  if (spelt.size === 0) return (text) => text;
  const longestFirst = [...spelt.keys()].sort((a, b) => b.length - a.length);
  const any = longestFirst.map((name) => name.replace(/[\\^$.*+?()[\]{}|/]/g, "\\$&")).join("|");
  const word = new RegExp(`(^|[^\\p{L}\\p{N}])(${any})(?![\\p{L}\\p{N}])`, "gu");
  return (text) => text.replace(word, (_, before, name) => before + spelt.get(name));
}

function choiceList(choices, cursor) {
  const first = Math.max(0, Math.min(cursor - MAX_CHOICES / 2, choices.length - MAX_CHOICES));
  const item = (choice, index) => h("li", { "aria-current": first + index === cursor && "true" }, choice);
  return h("ul.choices", {}, choices.slice(first, first + MAX_CHOICES).map(item));
}

export function board({ withChoices, fullNames = false }) {
  const words = part(h("div.words", { "aria-live": "polite" }), ({ title, notice, headline, lines, good }) => [
    h("p.title", {}, title, notice && h("span.notice", {}, notice)),
    headline && h(`p.headline.${{ true: "good", false: "bad" }[good] ?? ""}`, {}, headline),
    lines.filter(Boolean).map((line) => h("p.line", {}, line)),
  ]);
  const below = part(h("div.below"), ({ wanted, sides, rows, choices, cursor, why }) => [
    wanted?.pool && diceToThrow(wanted),
    sides.length > 0 &&
      h(
        "div.sides",
        {},
        sides.map((each) => side(each, rows)),
      ),
    choices.length > 0 && choiceList(choices, cursor),
    why?.length > 0 &&
      h(
        "p.why",
        {},
        why.map((reason) => h("span", {}, `${reason} `)),
      ),
  ]);
  function show({ title, notice, headline, lines, sides, choices, cursor, verdict, names, throw: wanted }) {
    const spell = speller(fullNames ? names : {});
    words.show({
      title: spell(title),
      notice,
      headline: spell(headline),
      lines: lines.map(spell),
      good: verdict?.good,
    });
    const [rows, why] = [verdict?.rows, verdict?.why.filter((reason) => !lines.includes(reason)).map(spell)];
    below.show({ wanted, sides, rows, choices: withChoices ? choices.map(spell) : [], cursor, why });
  }
  return Object.assign(h("section.board", { "aria-label": "The tray" }, words, below), { show });
}

function gauge({ label, full_label: fullLabel, level, full, minor, condition }) {
  if (Array.isArray(level)) {
    if (condition) return level.map((entry) => h("span.tag.condition", {}, entry));
    return level.length > 0 && h("span", {}, `${label}: ${level.join("; ")}`);
  }
  if (level === true) return h("span.tag.condition", {}, label);
  if (!full || (minor && !level)) return Boolean(level) && h("span", {}, `${fullLabel || label} ${level}`);
  const bar = h("i", { style: { width: `${Math.max(0, Math.min(1, level / full)) * 100}%` } });
  return h("span.level", {}, `${label} ${level}/${full}`, h("span.meter", {}, bar));
}

/** Someone's tracks, then their conditions. `otherwise` is shown if there is nothing to say. */
export function gauges(entry, otherwise = "") {
  const shown = entry.gauges.filter(({ level }) => !(level === true && entry.state)); // the state says it
  const sorted = [...shown.filter(({ full }) => full), ...shown.filter(({ full }) => !full)];
  const parts = sorted.flatMap(gauge).filter(Boolean);
  return h("small.gauges", {}, parts.length > 0 ? parts.flatMap((each) => [each, " "]) : entry.condition || otherwise);
}

export const nameplate = (card) =>
  h(
    "span.plate",
    {},
    h("b", {}, card.name),
    card.acting && h("span.tag.now", {}, "to act"),
    (card.state || card.down) && h("span.tag", {}, card.state || "down"),
  );

export const rosterRow = (card, ...children) =>
  h(`li.${card.acting ? "acting" : card.state && !card.hidden ? "out" : ""}`, {}, children);

export function turnOrder() {
  const row = (card) => rosterRow(card, nameplate(card), gauges(card));
  return part(h("section.panel.order", { "aria-label": "Roster" }), (roster) => {
    const title = roster.some((card) => card.acting) ? "Turn order" : "Roster";
    return roster.length > 0 && [h("h2", {}, title), h("ol.rows", {}, roster.map(row))];
  });
}

export function recentRolls() {
  const row = (fact) => h("li", {}, fact.summary);
  return part(h("section.panel", { "aria-label": "Recent rolls" }), (facts) => [
    h("h2", {}, "Recent rolls"),
    facts.length ? h("ol.rows.log", {}, facts.map(row)) : h("p.hint", {}, "Nothing confirmed yet."),
  ]);
}
