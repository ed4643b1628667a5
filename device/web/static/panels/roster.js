// Everyone's gauges, each of which the GM can change.

import { call, send } from "../api.js";
import { gauges, nameplate, rosterRow } from "../board.js";
import { button, capitalize, fill, h, openDialog, panel, part, say } from "../dom.js";
import { fightButton } from "./fight.js";

const STEP_DELAY_MS = 400; // quick taps on + make one edit, and so one undo

/**
 * One gauge as the GM is editing it. Edits are sent one at a time, and a refused one is taken back.
 * `draw` is called with the level to show.
 */
function gaugeEditor(person, gauge, draw, onError) {
  let saved = gauge.level;
  /** @type {{level: any, was: any} | null} */
  let draft = null; // until the tray has answered
  let timer = 0;
  let sending = Promise.resolve(true);
  const level = () => (draft ? draft.level : saved);

  async function save() {
    if (!draft) return true;
    const sent = { ...draft };
    try {
      if (sent.level !== sent.was) await call("POST", "/amend", { person, gauge: gauge.key, ...sent });
      saved = sent.level;
      draft = draft.level === sent.level ? null : { level: draft.level, was: sent.level };
      return true;
    } catch (error) {
      draft = null;
      onError(`${gauge.label} was not changed: ${error.message}`);
      return false;
    } finally {
      draw(level());
    }
  }
  return {
    level,
    /** Resolves to whether the edit was saved. */
    set(to, delay = 0) {
      draft = { level: to, was: draft ? draft.was : saved };
      onError("");
      draw(to);
      clearTimeout(timer);
      return new Promise((resolve) => {
        timer = setTimeout(() => {
          sending = sending.then(save);
          resolve(sending);
        }, delay);
      });
    },
    show(now) {
      if (JSON.stringify(now) === JSON.stringify(saved)) return;
      saved = now;
      draw(level());
    },
  };
}

function checkbox({ label }, editor) {
  const box = h("input", { type: "checkbox", onchange: () => editor().set(box.checked) });
  return { node: h("label.gauge", {}, label, box), draw: (checked) => Object.assign(box, { checked }) };
}

function stepper({ label, low, high }, editor) {
  const onchange = () => {
    if (input.reportValidity()) editor().set(input.valueAsNumber);
    else draw(editor().level());
  };
  const input = h("input", { type: "number", min: low, max: high, required: true, onchange, "aria-label": label });
  const step = (sign, by) =>
    button(sign, () => editor().set(editor().level() + by, STEP_DELAY_MS), "", { "aria-label": `${label} ${sign}1` });
  const [less, more] = [step("−", -1), step("+", 1)];
  const flush = () => input.checkValidity() && input.valueAsNumber !== editor().level() && onchange();
  function draw(level) {
    [input.value, less.disabled, more.disabled] = [level, level <= low, level >= high];
  }
  return { node: h("div.gauge", {}, label, h("span.stepper", {}, less, input, more)), draw, flush };
}

function list({ key, label, suggestions }, editor) {
  const chip = (entry, index) =>
    button(
      `${entry} ×`,
      () =>
        editor().set(
          editor()
            .level()
            .filter((_, other) => other !== index),
        ),
      "chip",
      {
        "aria-label": `Remove ${entry}`,
      },
    );
  const chips = part(h("div"), (entries) => entries.map(chip));
  const id = `suggestions-${key}`;
  const input = h("input", {
    maxlength: 64,
    required: true,
    placeholder: label,
    list: id,
    "aria-label": `Add to ${label}`,
  });
  async function add() {
    const text = input.value.trim();
    input.value = "";
    if (text && !(await editor().set([...editor().level(), text]))) input.value ||= text;
  }
  function onsubmit(event) {
    event.preventDefault();
    add();
  }
  const options = suggestions.map((value) => h("option", { value }));
  const form = h("form.row", { onsubmit }, input, h("button", {}, "Add"), h("datalist", { id }, options));
  return { node: h("div", {}, form, chips), draw: chips.show, flush: add };
}

/** Its controls are built once and then updated, so that a redraw never swallows a tap or typed text. */
function openSheet(card) {
  const problem = h("p.warning", { role: "alert" });
  const onError = (message) => (dialog.open ? fill(problem, capitalize(message)) : message && say(message));
  const editors = new Map();
  const controls = card.gauges.map((gauge) => {
    const build = { boolean: checkbox, number: stepper }[typeof gauge.level] ?? list;
    const control = build({ ...gauge, label: gauge.full_label || gauge.label }, () => editors.get(gauge.key));
    editors.set(gauge.key, gaugeEditor(card.id, gauge, control.draw, onError));
    control.draw(gauge.level);
    return control;
  });
  const note = card.secret && h("p.hint", {}, "The table is not told of these changes.");
  const close = button("Close", () => dialog.close(), "", { autofocus: true });
  const header = h("div.header", {}, h("div.gauge", {}, h("h2", {}, card.name), close), problem);
  const dialog = openDialog(
    "Sheet",
    header,
    note,
    controls.map(({ node }) => node),
  );
  // What is typed but not yet added counts, however the sheet is closed.
  dialog.addEventListener("close", () => {
    for (const control of controls) control.flush?.();
  });
  return (cards) => {
    const now = cards.find(({ id }) => id === card.id);
    if (!now) dialog.close();
    for (const { key, level } of now?.gauges ?? []) editors.get(key)?.show(level);
  };
}

/** The actions that the roster offers for one person, each with its first answers. */
function shortcuts({ id, hidden }, actions) {
  const all = [
    { label: "Condition", action: `condition/${id}`, answers: {} },
    hidden && { label: "Reveal", action: "reveal", answers: { who: id } },
  ];
  return all.filter((each) => each && actions.includes(each.action));
}

export function roster() {
  let updateSheet;
  function row({ card, offered }) {
    const secret = card.secret && card.gauges.length > 0 && h("span.tag", {}, "secret");
    const summary = [nameplate(card), secret, gauges(card, card.gauges.length > 0 && !card.state ? "Unhurt" : "")];
    const edit = () => {
      updateSheet = openSheet(card);
    };
    const shortcut = ({ label, ...request }) =>
      button(label, () => send("/actions", request).then((started) => started && scrollTo(0, 0)), "", {
        "aria-label": `${label}: ${card.name}`,
      });
    const sheet = button(summary, edit, "bare.wide", { disabled: !card.gauges.length });
    return rosterRow(card, h("div.row", {}, sheet, offered.map(shortcut)));
  }
  const rows = part(h("ol.rows.roster"), (all) => all.map(row));
  const fight = fightButton();
  const node = panel("Roster", rows, fight);
  function show(view) {
    fight.show(view);
    node.hidden = !view.roster.length && fight.hidden;
    rows.show(view.roster.map((card) => ({ card, offered: shortcuts(card, view.actions) })));
    updateSheet?.(view.roster);
  }
  return Object.assign(node, { show });
}
