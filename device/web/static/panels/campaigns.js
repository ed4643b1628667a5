// Lists the campaigns, switches between them, and starts another.

import { call, get } from "../api.js";
import { button, capitalize, field, fill, h, panel, part, plural, say } from "../dom.js";
import { editCampaigns } from "./campaign-editor.js";
import { askBeforeLeaving } from "./drafts.js";
import { filePicker } from "./file-picker.js";

export function campaigns() {
  let games = [];
  let shownCampaign, file, listed;
  const failure = h("p.warning", { role: "alert" });
  const list = part(h("div.stack"), (shown) => shown.campaigns.map((each) => row(each, each.name === shown.current)));
  const name = h("input", { maxlength: 64, autocomplete: "off" });
  const game = h("select", { "aria-label": "Game", onchange: describeGame });
  const about = h("small");
  const example = h("input", { type: "checkbox" });
  const exampleRow = h("label.gauge", {}, "Start with the example party", example);
  const gameFile = filePicker("Game file", "Choose the game’s file", null, (picked) => {
    file = picked;
    describeGame();
  });
  const form = h(
    "div.stack",
    { hidden: true },
    field("Campaign’s name", name),
    h("div.field", {}, h("span", {}, "Game"), game, about, gameFile),
    exampleRow,
    h("div.taps", {}, button("Not now", toggleForm), button("Start the campaign", create, "primary")),
  );
  const opener = h(
    "div.taps",
    {},
    button("New campaign", toggleForm),
    button("Rename or delete…", () => listed && editCampaigns(listed, refresh)),
  );

  function toggleForm() {
    [form.hidden, opener.hidden] = [!form.hidden, form.hidden];
    failure.textContent = "";
    if (!form.hidden) name.focus();
  }
  function describeGame() {
    const chosen = games[game.selectedIndex];
    about.textContent =
      chosen?.about ?? file?.name ?? "A house game: a short TOML file that says how its dice are read.";
    exampleRow.hidden = !chosen?.has_example;
    gameFile.hidden = Boolean(chosen);
  }
  function row({ name, game, facts }, inPlay) {
    const title = h("b", {}, name, " ", inPlay && h("span.tag.now", {}, "in play"));
    const label = [title, h("small", {}, `${game} · ${plural(facts, "result")}`)];
    const onclick = () => submit("/campaigns/switch", { name });
    return button(label, onclick, "wide", { "aria-current": inPlay && "true" });
  }
  async function submit(path, body) {
    failure.textContent = "";
    node.inert = true;
    try {
      say(`Playing ${(await (await call("POST", path, body)).json()).current}`);
      return true;
    } catch (error) {
      failure.textContent = capitalize(error.message);
      return false;
    } finally {
      node.inert = false;
      refresh();
    }
  }
  async function create() {
    const created = gameFile.hidden
      ? submit("/campaigns", { name: name.value, game: game.value, example: example.checked && !exampleRow.hidden })
      : file && submit(`/campaigns/own-game?${new URLSearchParams({ name: name.value, file: file.name })}`, file);
    if (!created) failure.textContent = "Choose the game’s file first.";
    if (!(await created)) return;
    name.value = "";
    toggleForm();
  }
  async function refresh() {
    const answer = await get("/campaigns").catch((error) => say(error.message));
    if (!answer) return;
    listed = { campaigns: answer.campaigns, current: answer.current };
    list.show(listed);
    if (games.length) return;
    games = answer.games;
    fill(game, ...games.map((each) => h("option", {}, each.name)), h("option", {}, "our own, from a file"));
    describeGame();
  }
  function show({ campaign }) {
    if (shownCampaign !== undefined && campaign !== shownCampaign) refresh();
    shownCampaign = campaign;
  }

  const node = panel("Campaigns", list, opener, form, failure);
  askBeforeLeaving(() => !form.hidden && !node.inert && name.value);
  return Object.assign(node, { show, refresh });
}
