// The campaign's record, one evening at a time, with its recap.

import { call, coalesced, get, send } from "../api.js";
import { button, download, fold, h, panel, part, say } from "../dom.js";
import { dateText, recap } from "../recap.js";
import { photoButton } from "./players.js";

const PAGE_SIZE = 50;
const EXPORTS = [
  { name: "Recap", format: "markdown", ending: "md" },
  { name: "CSV", format: "csv", ending: "csv" },
  { name: "JSON", format: "json", ending: "jsonl" },
];

function factRow({ number, time, summary, dice, undone, secret, for_player: player, photos }) {
  const clock = new Date(time).toLocaleTimeString(undefined, { timeStyle: "short" });
  const tags = [
    secret && h("span.tag", {}, player ? `GM and ${player} only` : "GM only"),
    undone && h("span.tag", {}, "undone"),
  ];
  const details = h("small", {}, [`#${number}`, clock, dice].filter(Boolean).join(" · "));
  return h(
    `li.${undone ? "undone" : ""}`,
    {},
    h("p", {}, summary),
    h("span.plate", {}, details, tags),
    photos.map(photoButton),
  );
}

/** The evening's newest `count` facts. All are fetched again, because an undo changes an older one. */
async function newestFacts(evening, count) {
  const facts = [];
  let more = true;
  while (more && facts.length < count) {
    const before = facts.at(-1)?.number ?? evening.last + 1;
    const page = await get(`/history/page?after=${evening.first - 1}&before=${before}&limit=${PAGE_SIZE}`);
    facts.push(...page.facts);
    more = page.more;
  }
  return { facts, more };
}

function exportButtons(label, query, fileName) {
  const save = ({ format, ending }) =>
    call("GET", `/history?format=${format}${query}`)
      .then(async (response) => download(await response.blob(), `${fileName}.${ending}`))
      .catch((error) => say(error.message));
  const buttons = EXPORTS.map((each) => button(each.name, () => save(each)));
  return [h("p", {}, label), h("div.taps", { role: "group", "aria-label": label }, buttons)];
}

export function history() {
  let picked = 0; // the number of the evening shown, or 0 to follow the latest
  let count = PAGE_SIZE;
  let seen = { campaign: "", facts: 0 };

  async function load() {
    const { evenings } = await get("/evenings");
    const evening = evenings[picked - 1] ?? evenings.at(-1);
    for (const each of [summary, tools]) each.hidden = !evening;
    picker.show({ evenings: evenings.map(({ number, time }) => ({ number, time })), shown: evening?.number });
    if (!evening) return list.show({ facts: [], more: false });
    list.show({ ...(await newestFacts(evening, count)), total: evening.last - evening.first + 1 });
    actions.show({ number: evening.number, first: evening.first, joined: evening.joined, campaign: seen.campaign });
    if (summary.open) highlights.show(await get(`/recap?evening=${evening.number}`));
  }
  const refresh = coalesced(() => load().catch((error) => say(error.message)));
  function go(evening, newest) {
    [picked, count] = [evening, newest];
    refresh();
  }
  async function mark(body, done) {
    if (await send("/evenings", body)) say(done);
    go(0, PAGE_SIZE);
  }

  const picker = part(h("div.row"), ({ evenings, shown }) => {
    const option = ({ number, time }) =>
      h("option", { value: number, selected: number === shown }, `Evening ${number} · ${dateText(time)}`);
    const onchange = ({ target }) => go(target.selectedIndex && Number(target.value), PAGE_SIZE);
    return (
      evenings.length > 0 && h("select", { "aria-label": "Evening", onchange }, [...evenings].reverse().map(option))
    );
  });
  const list = part(h("div.stack"), ({ facts, more, total }) => [
    facts.length ? h("ol.rows", {}, facts.map(factRow)) : h("p.hint", {}, "Nothing confirmed yet."),
    more && button(`Show older (${total - facts.length} more)`, () => go(picked, count + PAGE_SIZE)),
  ]);
  const actions = part(h("div.stack"), ({ number, first, joined, campaign }) => [
    exportButtons("Save this evening", `&evening=${number}`, `${campaign}-evening-${number}`),
    exportButtons("Save the whole campaign", "", campaign),
    h("p.hint", {}, "A new evening starts by itself after a break of six hours."),
    button("Start a new evening", () => mark({}, "The next result starts a new evening.")),
    number > 1 && button("Join this evening to the one before", () => mark({ first, starts: false }, "Joined.")),
    joined.map((start) => button(`Split it again at #${start}`, () => mark({ first: start }, "Split."))),
  ]);
  const highlights = part(h("div"), recap);
  const summary = fold("Recap", refresh, highlights);
  const tools = fold("Save, start or join", null, actions);
  const node = h("div.stack.history", {}, picker, summary, tools, panel("History", list));

  function show({ campaign, facts }) {
    if (campaign === seen.campaign && facts === seen.facts) return;
    if (campaign !== seen.campaign) [picked, count] = [0, PAGE_SIZE];
    seen = { campaign, facts };
    if (node.offsetParent) refresh();
  }
  return Object.assign(node, { show, refresh });
}
