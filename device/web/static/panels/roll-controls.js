// What the plain roll and the secret roll have in common.

import { field, fill, h } from "../dom.js";

const DOUBLE_TAP_MS = 600;

/** Wraps `ask` so that a repeat is ignored while it runs, and for as long after as a double tap takes. */
export function oncePerTap(ask) {
  let last = { text: "", until: 0 };
  return async (text) => {
    if (text === last.text && performance.now() < last.until) return;
    const tap = { text, until: Infinity };
    last = tap;
    try {
      await ask(text);
    } finally {
      tap.until = performance.now() + DOUBLE_TAP_MS;
    }
  };
}

/** Chooses whose player is told a roll's result. `player()` is that character's id, or null. */
export function audiencePicker(nobody) {
  const select = h("select");
  const node = field("Who sees it", select);
  let drawn = "";
  node.hidden = true;
  function show({ roster }) {
    const characters = roster.filter(({ npc }) => !npc).map(({ id, name }) => [id, `${name} and me`]);
    if (drawn === JSON.stringify(characters)) return;
    drawn = JSON.stringify(characters);
    const picked = select.value;
    const option = ([value, label]) => h("option", { value, selected: value === picked }, label);
    fill(select, [["", nobody], ...characters].map(option));
    node.hidden = !characters.length;
  }
  return Object.assign(node, { show, player: () => select.value || null });
}
