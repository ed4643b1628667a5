// Puts the rolls that Foundry did not ask for in its chat, if the world's settings say so.

import { asHtml, call, MODULE, pause, RETRY_MS, WAIT_SECONDS } from "./tray.js";

/**
 * @typedef {object} Fact
 * @property {number} number
 * @property {string} summary
 * @property {number | null} undoes
 * @property {number | null} replaces
 * @property {{request?: string}} record
 * @property {{dice: {value: number}[]}[]} pools
 * @typedef {{campaign: string, facts: Fact[], next: number}} Facts
 * @typedef {{flavor: string, flags?: Record<string, {fact?: string}>, update(changes: object): unknown}} Message
 */

/** Only one browser may send them, or each roll would appear once for every player. */
const isSender = () => game.settings?.get(MODULE, "chat") && game.users?.activeGM?.isSelf;

/** It starts at the journal's end, so a reload sends nothing again. After an outage it goes on where it was. */
export async function followOtherRolls() {
  const fromTheEnd = { after: String(Number.MAX_SAFE_INTEGER) };
  /** @type {Record<string, string>} */
  let position = fromTheEnd;
  for (;;) {
    if (!isSender()) {
      position = fromTheEnd;
      await pause(RETRY_MS);
      continue;
    }
    try {
      const query = new URLSearchParams({ ...position, wait: String(WAIT_SECONDS) });
      const { campaign, facts, next } = /** @type {Facts} */ (await call("GET", `/facts?${query}`));
      for (const fact of isSender() ? facts : []) {
        const { rolls } = /** @type {{rolls: object[]}} */ (await call("GET", `/foundry/chat/${fact.number}`));
        position = { campaign, after: String(fact.number) };
        await show(campaign, fact, rolls);
      }
      position = { campaign, after: String(next) };
    } catch {
      await pause(RETRY_MS * 3);
    }
  }
}

/** Each message is flagged with its fact, so an undo finds it even after a reload.
 * @param {string} campaign @param {number | null} number */
function messageOf(campaign, number) {
  const messages = /** @type {Message[]} */ (/** @type {unknown} */ (game.messages?.contents ?? []));
  return messages.filter((message) => message.flags?.[MODULE]?.fact === `${campaign}/${number}`).pop();
}

/** @param {string} campaign @param {Fact} fact @param {object[]} rollData */
async function show(campaign, fact, rollData) {
  const earlier = messageOf(campaign, fact.undoes ?? fact.replaces);
  if (fact.undoes) return earlier?.update({ flavor: `<s>${earlier.flavor}</s> (undone)` });
  if (!fact.pools.length || fact.record.request?.startsWith("foundry-")) return;
  const faces = fact.pools.map(({ dice }) => dice.map((die) => die.value).join(" ")).join(" · ");
  const message = {
    flavor: asHtml(fact.summary),
    content: rollData.length ? "" : faces,
    rolls: rollData.map((data) => Roll.fromJSON(JSON.stringify(data))),
    flags: { [MODULE]: { fact: `${campaign}/${fact.number}` } },
  };
  await (earlier ? earlier.update(message) : ChatMessage.create(message));
}
