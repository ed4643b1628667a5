// Imports characters or a bestiary from a file, after showing how it was understood.

import { call } from "../api.js";
import { button, capitalize, field, fill, fold, h, say } from "../dom.js";
import { filePicker } from "./file-picker.js";

const CSV_FILES = ".csv,.tsv,.txt,text/csv";
const IMPORTED_FILES = `${CSV_FILES},.xlsx,.xlsm,.json,application/json`;
const MAX_LISTED = 12;

function namesText(names) {
  const more = names.length - MAX_LISTED;
  return names.slice(0, MAX_LISTED).join(", ") + (more > 0 ? ` and ${more} more` : "");
}

export function partyImport(campaignShown, onSaved) {
  let file, tab, campaign, latestRequest;
  const choices = new Map(); // the GM's own, by heading
  const preview = h("div.stack.schema-form");
  const picker = filePicker("Spreadsheet", "Choose a file", IMPORTED_FILES, pick);

  function pick(picked) {
    file = picked;
    campaign = campaignShown();
    pickTab("");
  }
  function pickTab(name) {
    tab = name;
    choices.clear();
    fill(preview, h("p.hint", { role: "status" }, `Reading ${file.name}…`));
    upload(false);
  }
  async function upload(save) {
    const query = new URLSearchParams({ file: file.name, campaign, tab, save: save ? "1" : "0" });
    for (const [heading, role] of choices) query.append("column", `${heading}=${role}`);
    const request = call("POST", `/party/import?${query}`, file).then((response) => response.json());
    latestRequest = request;
    preview.inert = save;
    try {
      const answer = await request;
      if (latestRequest !== request) return;
      fill(preview, save ? [] : draw(answer));
      if (save) {
        say("Imported, and in play");
        onSaved();
      }
    } catch (error) {
      fill(preview, h("p.warning", { role: "alert" }, error.message));
      preview.scrollIntoView({ block: "center" });
    } finally {
      preview.inert = false;
    }
  }
  function tabPicker(tabs) {
    const options = tabs.map((name) => h("option", { value: name }, name));
    return field("Tab", h("select", { onchange: (event) => pickTab(event.target.value) }, options));
  }
  function unusedList(unused) {
    const items = unused.map((text) => h("li", {}, capitalize(text)));
    const summary = h("summary", {}, `What the tray cannot use (${unused.length})`);
    return h("details", { open: unused.length <= MAX_LISTED }, summary, h("ul.unused", { tabindex: 0 }, items));
  }
  function columnRow({ heading, role, attribute, sample }, roles) {
    const options = roles.map(([value, label]) =>
      h("option", { value, selected: value === (attribute ? `${role}:${attribute}` : role) }, label),
    );
    const onchange = (event) => {
      choices.set(heading, event.target.value);
      upload(false);
    };
    const label = h("span", {}, heading, h("small", {}, sample));
    return h("div.column-row", {}, label, h("select", { "aria-label": heading, onchange }, options));
  }
  function draw({ columns, roles, added, replaced, warnings, guesses, unused, tabs, errors }) {
    const attributes = new Set(columns.map((each) => (each.role === "attribute" ? each.name : each.attribute)));
    const skillRoles = [...attributes]
      .filter((name) => name && roles.skill)
      .map((name) => [`skill:${name}`, `a Skill on ${name}`]);
    return [
      h("h3", {}, file.name),
      tabs.length > 1 && tabPicker(tabs),
      columns.map((column) => columnRow(column, [...Object.entries(roles), ...skillRoles])),
      errors.map((error) => h("p.warning", { role: "alert" }, capitalize(error))),
      warnings.map((warning) => h("p.caution", {}, warning)),
      guesses.map((guess) => h("p.hint", {}, `${guess}.`)),
      unused.length > 0 && unusedList(unused),
      !errors.length && [
        added.length > 0 && h("p", {}, `Adds ${namesText(added)}.`),
        replaced.length > 0 && h("p", {}, `Updates ${namesText(replaced)}. Wounds are kept.`),
      ],
      h(
        "div.taps",
        {},
        button("Not now", () => fill(preview)),
        button("Import", () => upload(true), "primary", { disabled: errors.length > 0 }),
      ),
    ];
  }
  const help = h(
    "p.hint",
    {},
    "An Excel or CSV file with one character a row, a bestiary from the 5e API, or a Pathbuilder character. " +
      "Nothing changes until you have seen how it is read.",
  );
  return fold("Import a spreadsheet or a bestiary", null, help, picker, preview);
}

/** Replaces one of the game's charts with the group's own. */
export function chartUpload(name, campaign, onSaved) {
  const outcome = h("small", { role: "status" });
  const picker = filePicker(`${name} chart`, `Replace the ${name} chart`, CSV_FILES, upload);
  async function upload(file) {
    try {
      const query = new URLSearchParams({ chart: name, file: file.name, campaign });
      const { warnings } = await (await call("PUT", `/party/chart?${query}`, file)).json();
      outcome.className = "";
      outcome.textContent = [`${file.name} is saved.`, ...warnings].join(" ");
      onSaved();
    } catch (error) {
      outcome.className = "warning";
      outcome.textContent = error.message;
    }
  }
  return h("div.field", {}, picker, outcome);
}
