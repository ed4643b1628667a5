// The party: its sheets, each with a form, and the other ways to change it.

import { call, coalesced, get } from "../api.js";
import { button, fill, fold, h, panel, part, say } from "../dom.js";
import { chartUpload, partyImport } from "./party-import.js";
import { newDraft, sheetDraft, sheetEditor } from "./party-sheet.js";
import { partyText } from "./party-text.js";

const MAX_NPCS_SHOWN = 20; // with more, the list is searched

export function party() {
  let current, lastSeen;
  const editor = h("div", { hidden: true });
  const characters = part(h("div.stack"), drawCharacters);
  const npcs = part(h("div.stack"), drawNpcs);
  const search = h("input", {
    type: "search",
    placeholder: "Find an NPC",
    "aria-label": "Find an NPC",
    autocomplete: "off",
    hidden: true,
    oninput: coalesced(() => load()),
  });
  const overview = h("div.stack", {}, characters, search, npcs);
  const sheets = panel("Party", overview, editor);
  const importer = partyImport(() => current.campaign, refresh);
  const charts = part(h("div.stack"), ([campaign, names]) => names.map((name) => chartUpload(name, campaign, refresh)));
  const chartsHelp = h("p.hint", {}, "Each is a CSV file with the columns from, to and result.");
  const chartsFold = fold("Charts", null, chartsHelp, charts);
  const file = partyText(refresh);

  /** `id` names a sheet that must be among those fetched. */
  async function load(id = "") {
    try {
      current = await get(
        `/party/sheets?${new URLSearchParams({ search: search.value, limit: `${MAX_NPCS_SHOWN}`, id })}`,
      );
    } catch (error) {
      return say(error.message);
    }
    search.hidden = Boolean(current.trouble) || (current.npcs <= MAX_NPCS_SHOWN && !search.value);
    characters.show(current);
    npcs.show(current);
  }
  async function refresh() {
    await load();
    if (!current) return;
    charts.show([current.campaign, current.charts]);
    importer.hidden = Boolean(current.trouble);
    chartsFold.hidden = !current.charts.length;
    file.open ||= Boolean(current.trouble);
    file.refresh();
  }
  function edit(draft) {
    fill(editor, draft && sheetEditor(draft, () => edit(null)));
    [editor.hidden, overview.hidden] = [!draft, Boolean(draft)];
    sheets.scrollIntoView({ block: draft ? "start" : "nearest" });
    if (!draft) refresh();
  }
  /** The sheet is fetched again, since another phone may have changed it. */
  async function editSheet(id) {
    await load(id);
    const sheet = current.sheets.find(({ values }) => values.id === id);
    if (sheet && !current.trouble) edit(newDraft(current, sheet.npc, sheet.values));
  }
  async function choose(values, campaign, box) {
    const body = { campaign, npc: true, was: values, values: { ...values, chosen: box.checked } };
    await call("PUT", "/party/sheets", body).catch((error) => {
      box.checked = values.chosen;
      say(error.message);
    });
    load();
  }
  function sheetButton({ npc, values, remark }) {
    const tag = npc && h("span.tag", {}, values.hidden ? "hidden NPC" : "NPC");
    const label = [h("b", {}, values.name, " ", tag), remark && h("small", {}, remark)];
    return button(label, () => editSheet(values.id), "wide", { "aria-label": `Edit ${values.name}` });
  }
  function drawCharacters(shown) {
    if (shown.trouble) {
      const meanwhile = shown.sheets.length ? "The last good party is in play." : "Quick rolls still work.";
      return h("p.warning", { role: "alert" }, `The party’s file has a mistake: mend it below. ${meanwhile}`);
    }
    return [
      shown.warnings.map((warning) => h("p.hint", {}, warning)),
      shown.sheets.filter(({ npc }) => !npc).map(sheetButton),
      !shown.sheets.length && !shown.npcs && h("p.hint", {}, "Nobody yet. Quick rolls work without a party."),
    ];
  }
  function drawNpcs(shown) {
    if (shown.trouble) return [];
    const listed = shown.sheets.filter(({ npc }) => npc);
    const isLong = shown.npcs > MAX_NPCS_SHOWN;
    const withTick = (sheet) => {
      const box = h("input", {
        type: "checkbox",
        checked: sheet.values.chosen,
        "aria-label": `Keep ${sheet.values.name} on the buttons`,
        onchange: () => choose(sheet.values, shown.campaign, box),
      });
      return h("div.npc-row", {}, sheetButton(sheet), h("label", {}, box));
    };
    const count = `${listed.length} of ${shown.found} shown. Tick those that the buttons should always offer.`;
    return [
      isLong && h("p.hint", { role: "status" }, shown.found ? count : "No NPC has such a name."),
      listed.map(isLong ? withTick : sheetButton),
      h(
        "div.taps",
        {},
        button("Add a character", () => edit(newDraft(shown, false)), "primary"),
        button("Add an NPC", () => edit(newDraft(shown, true))),
      ),
    ];
  }
  /** A change to the party file, good or bad, always comes with a notice. */
  function show({ campaign, notice }) {
    const seen = JSON.stringify([campaign, notice]);
    if (seen !== lastSeen && node.offsetParent) refresh();
    lastSeen = seen;
  }

  const node = h("div.stack", {}, sheets, importer, chartsFold, file);
  importer.hidden = chartsFold.hidden = true;
  if (sheetDraft.load()) edit(sheetDraft.load());
  return Object.assign(node, { show, refresh });
}
