// Starts a fight, or adds to one, from a search of the NPCs.

import { get, send } from "../api.js";
import { button, h, openDialog, part, say } from "../dom.js";

const ACTION = "fight/named";
const MAX_OF_ONE = 50;

function openPicker({ characters, round, ...first }, down) {
  /** @type {Map<string, {name: string, count: number}>} */
  const picked = new Map();
  const tick = ({ id, name }) => {
    const box = h("input", { type: "checkbox", value: id, checked: !round });
    return { box, node: h("label.gauge", {}, name, box) };
  };
  const ticks = characters.filter(({ id }) => !down.includes(id)).map(tick);

  function add({ id, name }, more) {
    const count = Math.min(MAX_OF_ONE, (picked.get(id)?.count ?? 0) + more);
    if (count > 0) picked.set(id, { name, count });
    else picked.delete(id);
    chosen.show([...picked].map(([key, npc]) => ({ id: key, ...npc })));
  }
  const step = (npc, sign, by) => button(sign, () => add(npc, by), "", { "aria-label": `${npc.name} ${sign}1` });
  const counter = (npc) =>
    h(
      "div.gauge",
      {},
      npc.name,
      h("span.stepper", {}, step(npc, "−", -1), h("output", {}, npc.count), step(npc, "+", 1)),
    );
  const chosen = part(h("div.stack", { role: "group", "aria-label": "NPCs in the fight" }), (all) => all.map(counter));

  const results = part(h("div.taps", { role: "group", "aria-label": "Matches" }), ({ npcs, found }) => [
    npcs.map((npc) => button(npc.name, () => add(npc, picked.has(npc.id) ? 1 : npc.count))),
    found > npcs.length && h("p.hint", {}, `${found - npcs.length} more. Type more of the name.`),
    found === 0 && input.value && h("p.hint", {}, "No NPC has that name."),
  ]);
  async function oninput() {
    const query = input.value;
    const answer = await get(`/npcs?q=${encodeURIComponent(query)}`).catch((error) => say(error.message));
    if (answer && query === input.value) results.show({ ...answer, query });
  }
  const input = h("input", { type: "search", placeholder: "Find an NPC", "aria-label": "Find an NPC", oninput });
  results.show(first);

  async function start() {
    const npcs = [...picked].flatMap(([id, { count }]) => Array(count).fill(id));
    const who = [...ticks.filter(({ box }) => box.checked).map(({ box }) => box.value), ...npcs];
    if (who.length < (round ? 1 : 2)) return say(round ? "Choose who joins." : "A fight takes two or more.");
    if (!(await send("/actions", { action: ACTION, answers: { who } }))) return;
    dialog.close();
    scrollTo(0, 0);
  }
  const title = round ? "Add to the fight" : "Set up a fight";
  const buttons = [button("Cancel", () => dialog.close()), button(round ? "Add" : "Start", start, "primary")];
  const dialog = openDialog(
    title,
    h("h2", {}, title),
    ticks.map(({ node }) => node),
    chosen,
    input,
    results,
    h("div.taps.footer", {}, buttons),
  );
}

export function fightButton() {
  let down = [];
  async function open() {
    const first = await get("/npcs").catch((error) => say(error.message));
    if (first) openPicker(first, down);
  }
  const node = button("", open);
  function show({ actions, roster }) {
    down = roster.filter((entry) => entry.state).map(({ id }) => id);
    node.hidden = !actions.includes(ACTION);
    node.textContent = actions.includes("fight") ? "Set up a fight" : "Add to the fight";
  }
  return Object.assign(node, { show });
}
