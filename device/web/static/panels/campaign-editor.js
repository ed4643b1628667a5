// A dialog that renames or deletes a campaign.

import { call } from "../api.js";
import { button, capitalize, field, h, openDialog, plural, say } from "../dom.js";

/** `onChanged` is called once the tray has done it. */
export function editCampaigns({ campaigns, current }, onChanged) {
  const options = campaigns.map(({ name }) => h("option", { selected: name === current }, name));
  const which = h("select", { onchange: showChosen }, options);
  const newName = h("input", { maxlength: 64, autocomplete: "off" });
  const typedName = h("input", { autocomplete: "off" });
  const consequence = h("p.hint");
  const failure = h("p.warning", { role: "alert" });
  const deleting = h("div.stack", {}, field("To delete it, type its name", typedName), button("Delete it", remove));
  const chosen = () => campaigns[which.selectedIndex];

  function showChosen() {
    const { name, facts } = chosen();
    [newName.value, typedName.value, failure.textContent] = [name, "", ""];
    deleting.hidden = name === current;
    consequence.textContent = deleting.hidden
      ? "The campaign in play cannot be deleted. Switch to another first."
      : `Deleting takes away its party and ${plural(facts, "result")}. The tray makes a backup first.`;
  }
  async function submit(path, body, describe) {
    dialog.inert = true;
    try {
      const answer = await (await call("POST", path, { name: chosen().name, ...body })).json();
      dialog.close();
      say(describe(answer));
      onChanged();
    } catch (error) {
      failure.textContent = capitalize(error.message);
    } finally {
      dialog.inert = false;
    }
  }
  function rename() {
    submit("/campaigns/rename", { to: newName.value }, ({ name }) => `It is called ${name}.`);
  }
  function remove() {
    submit("/campaigns/delete", { confirm: typedName.value }, () => "Deleted. It is still in a backup, under Backup.");
  }

  const dialog = openDialog(
    "Rename or delete a campaign",
    h(
      "div.stack",
      {},
      h("h2", {}, "Rename or delete"),
      field("Campaign", which),
      field("New name", newName),
      button("Rename it", rename, "primary"),
      consequence,
      deleting,
      failure,
      button("Close", () => dialog.close()),
    ),
  );
  showChosen();
}
