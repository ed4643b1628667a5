// The form for one sheet. What is typed is kept in the browser until it is saved or discarded.

import { call, get } from "../api.js";
import { button, capitalize, h } from "../dom.js";
import { confirmDiscard, draftStore } from "./drafts.js";
import { FormError, schemaForm } from "./schema-form.js";

export const sheetDraft = draftStore("sheet");

/** What `sheetEditor` takes. `party` is the answer of /party/sheets, and `was` is null for a new sheet. */
export function newDraft(party, npc, was = null) {
  return { party, npc, was, values: was ?? requiredTables(party) };
}

/** A new sheet starts with the entries that every character has, or else every example, such as the Attributes. */
function requiredTables({ schema, sheets, examples }) {
  const characters = sheets.filter(({ npc }) => !npc).map(({ values }) => values);
  const models = characters.length ? characters : examples;
  const tables = schema.required.filter((key) => models.length && schema.properties[key].type === "object");
  const isShared = (key, name) => models.every((sheet) => name in sheet[key]);
  const shared = (key) => Object.entries(models[0][key]).filter(([name]) => isShared(key, name));
  return Object.fromEntries(tables.map((key) => [key, Object.fromEntries(shared(key))]));
}

/** The texts that `value` holds at `path`. A table gives its names. */
function textsAt(value, path) {
  const [step, ...rest] = path;
  if (value == null || typeof value !== "object") return step || !value ? [] : [String(value)];
  if (!step) return Array.isArray(value) ? value : Object.keys(value);
  return (step === "*" ? Object.values(value) : [value[step]]).flatMap((each) => textsAt(each, rest));
}

export function sheetEditor(draft, onClose) {
  const { party } = draft;
  const form = schemaForm(party.schema, draft.values, suggest);
  const isNpc = h("input", { type: "checkbox", checked: draft.npc, "aria-label": "NPC", onchange: showNpcFields });
  const failure = h("p.warning", { role: "alert" });
  const unchanged = JSON.stringify([form.read(), draft.npc]);
  const restored = draft.restored;

  /** A field such as `attribute` names one of this sheet's `attributes`. Others take what other sheets have. */
  function suggest(path) {
    const own = `${path.at(-1)}s`;
    const sheets = [...party.sheets.map(({ values }) => values), ...party.examples];
    if (path.length === 1 && party.schema.properties[path[0]].type === "string") return [];
    const ownTexts = path.length > 1 && own in party.schema.properties ? textsAt(readQuietly()?.[own], []) : [];
    return [...new Set(ownTexts.length ? ownTexts : sheets.flatMap((sheet) => textsAt(sheet, path)))];
  }
  function readQuietly() {
    try {
      return form.read();
    } catch {
      return undefined; // a name is given twice for now, which Save reports
    }
  }
  function showNpcFields() {
    for (const { key, row } of form.entries ?? []) row.hidden = party.npc_only.includes(key) && !isNpc.checked;
  }
  function keepDraft() {
    const values = readQuietly();
    if (values) sheetDraft.save({ ...draft, values, npc: isNpc.checked, restored: true });
  }
  function close() {
    sheetDraft.clear();
    onClose();
  }
  function cancel() {
    const edited = restored || JSON.stringify([readQuietly(), isNpc.checked]) !== unchanged;
    if (!edited || confirmDiscard()) close();
  }
  /** After a clash with another edit, a second Save replaces that edit. */
  async function offerToReplace() {
    const now = await get(`/party/sheets?${new URLSearchParams({ limit: "0", id: draft.was?.id ?? "" })}`).catch(
      () => null,
    );
    if (now?.campaign !== party.campaign) return;
    draft.was = now.sheets.find(({ values }) => values.id === draft.was?.id)?.values ?? null;
    failure.append(". Save again to keep your version.");
  }
  async function submit(method, path, body) {
    form.clearErrors();
    failure.textContent = "";
    buttons.inert = true;
    try {
      await call(method, path, { campaign: party.campaign, was: draft.was, ...body() });
      close();
    } catch (error) {
      if (error instanceof FormError) form.showErrors([{ message: error.message, node: error.node }]);
      else if (error.body?.problems) form.showErrors(error.body.problems);
      else failure.textContent = capitalize(error.message);
      if (error.status === 409) await offerToReplace();
    } finally {
      buttons.inert = false;
    }
  }
  const save = () => submit("PUT", "/party/sheets", () => ({ values: form.read(), npc: isNpc.checked }));
  const remove = () =>
    confirm(`Remove ${draft.was.name} from the party?`) && submit("POST", "/party/sheets/remove", () => ({}));

  const buttons = h("div.taps", {}, button("Cancel", cancel), button("Save the sheet", save, "primary"));
  form.entries?.[0].row.after(h("label.form-row", {}, h("span", {}, "NPC"), isNpc));
  showNpcFields();
  return h(
    "div.stack",
    { oninput: keepDraft },
    h("h3", {}, draft.was?.name ?? "New sheet"),
    form.node,
    draft.was && button("Remove from the party", remove, "danger"),
    h("div.form-buttons", {}, failure, buttons),
  );
}
