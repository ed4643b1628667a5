// The house rules of the campaign in play, and the tray's sound, light and colours.

import { call, get } from "../api.js";
import { button, fill, fold, h } from "../dom.js";
import { askBeforeLeaving } from "./drafts.js";
import { schemaForm } from "./schema-form.js";

export function settings() {
  let form, saved, shownCampaign;
  const fields = h("div");
  const outcome = h("p.hint", { role: "status" });

  function report(message, failed = false) {
    outcome.className = failed ? "warning" : "hint";
    outcome.textContent = message;
  }
  /** Only these are sent, so that another phone's changes to the rest stay. */
  const edits = () => Object.entries(form?.read() ?? {}).filter(([key, value]) => String(value) !== String(saved[key]));

  function draw({ schema, values }, unsaved = []) {
    saved = values;
    form = schemaForm(schema, { ...values, ...Object.fromEntries(unsaved) });
    fill(fields, form.node);
  }
  async function refresh() {
    if (!node.open) return;
    try {
      const answer = await get("/settings");
      if (JSON.stringify(answer.values) !== JSON.stringify(saved)) draw(answer, edits());
    } catch (error) {
      report(error.message, true);
    }
  }
  async function save() {
    form.clearErrors();
    report("");
    try {
      const answer = await (await call("PUT", "/settings", { values: Object.fromEntries(edits()) })).json();
      draw(answer);
      report(answer.changed.length ? "Saved, and in force." : "Nothing was changed.");
    } catch (error) {
      if (error.body?.problems) form.showErrors(error.body.problems);
      else report(error.message, true);
    }
  }
  function show({ campaign }) {
    if (campaign !== shownCampaign) refresh();
    shownCampaign = campaign;
  }

  askBeforeLeaving(() => edits().length);
  fields.addEventListener("input", () => report(""));
  const node = fold(
    "Settings",
    refresh,
    h("div.stack", {}, fields, button("Save the settings", save, "primary"), outcome),
  );
  return Object.assign(node, { show, refresh });
}
