// Saves everything that the tray has stored as one file, and restores such a file or one of the tray's own backups.

import { call, get } from "../api.js";
import { button, capitalize, download, fold, h, part, plural, say } from "../dom.js";

const REASONS = {
  evening: "End of an evening",
  "before-upgrade": "Before an upgrade",
  "before-restore": "Before a restore",
  "before-delete": "Before a campaign was deleted",
};
const describe = ({ reason, date }) => `${REASONS[reason]}, ${date}`;

async function confirmRestore(source) {
  const { campaigns } = await get("/campaigns");
  const names = campaigns.map(({ name, facts }) => `• ${name}: ${plural(facts, "result")}`);
  return confirm(
    [
      `Restore ${source}? It replaces every campaign on this tray, with its record, party, charts and house rules:`,
      ...names,
      "It also replaces the taught dice, the dice colours, the camera’s set-up and the settings on this page.",
      "The tray first makes a backup of all this.",
    ].join("\n"),
  );
}

export function backup() {
  const trouble = h("p.warning", { hidden: true });
  const status = h("p", { role: "status" });
  const picker = h("input", { type: "file", hidden: true, "aria-label": "Backup file", onchange: restoreFile });
  const offer = part(h("div.taps"), (newest) =>
    newest ? button(`Restore the newest: ${describe(newest)}`, () => restoreAutomatic(newest), "primary") : [],
  );
  const row = (each) =>
    h(
      "li",
      {},
      h("span", {}, describe(each)),
      button("Restore", () => restoreAutomatic(each), "", { "aria-label": `Restore ${each.name}` }),
    );
  const automatic = part(h("div"), (backups) =>
    backups.length ? [h("h3", {}, "Kept on the tray"), h("ul.rows", {}, backups.map(row))] : [],
  );

  async function refresh() {
    const answer = await get("/backup/status").catch(() => null);
    if (!answer) return;
    trouble.textContent = answer.trouble;
    trouble.hidden = !answer.trouble;
    offer.show(answer.automatic.find(({ name }) => name === answer.offered) ?? null);
    automatic.show(answer.automatic);
    if (answer.trouble) node.open = true;
  }

  /** `job` returns the text to show once it is done. */
  async function run(meanwhile, job) {
    status.textContent = meanwhile;
    controls.inert = true;
    status.textContent = await job().catch((error) => capitalize(error.message));
    controls.inert = false;
  }

  const save = () =>
    run("Making the backup…", async () => {
      const name = `dicetray-${new Date().toLocaleDateString("sv")}.backup`; // Swedish dates are year first
      download(await (await call("GET", "/backup")).blob(), name);
      return `Downloaded as ${name}.`;
    });

  const restore = (source, path, body) =>
    run("", async () => {
      if (!(await confirmRestore(source))) return "";
      status.textContent = "Restoring…";
      const { kept } = await (await call("POST", path, body)).json();
      say(`Restored.${kept.length ? " What was there is kept on the tray, under Backup." : ""}`);
      refresh();
      return "";
    });

  function restoreAutomatic(each) {
    restore(`the backup “${describe(each)}”`, "/restore/automatic", { name: each.name });
  }
  async function restoreFile() {
    const file = picker.files?.[0];
    if (file) await restore(file.name, "/restore", file);
    picker.value = "";
  }

  const controls = h(
    "div.stack",
    {},
    offer,
    h("p.hint", {}, "One file holds every campaign, the taught dice, the camera’s set-up and the settings."),
    h(
      "div.taps",
      {},
      button("Download a backup", save, "primary"),
      button("Restore a backup…", () => picker.click()),
    ),
    automatic,
  );
  const node = fold("Backup", refresh, trouble, status, controls, picker);
  refresh();
  return node;
}
