// Works out whether a roll is private, blind or for its roller alone.
// Foundry applies the mode only after the dice are thrown, so it is taken from wherever the user chose it.

const PUBLIC_MODES = ["publicroll", "public", "roll", "ic"];
const PRIVATE_COMMAND = /^\s*(<p>)?\s*\/(gmr|gmroll|br|broll|blindroll|sr|selfroll)\b/im;
const MODE_FIELDS = '[name="rollMode"], [name="messageMode"]';
const CHOICE_MS = 10_000; // for which a choice in a dialog or a chat command holds

let chosenAt = -Infinity;
/** @type {WeakMap<object, boolean>} */
const decided = new WeakMap();

/** @param {unknown} mode */
const isPrivateMode = (mode) => typeof mode === "string" && mode !== "" && !PUBLIC_MODES.includes(mode);

/** Version 14 renamed the setting, and each version refuses a name that it does not have. */
function modesInSettings() {
  return ["rollMode", "messageMode"].map((name) => {
    try {
      return game.settings?.get("core", /** @type {"rollMode"} */ (name));
    } catch {
      return null;
    }
  });
}

/** @param {string} text */
export function noteChatCommand(text) {
  if (PRIVATE_COMMAND.test(text)) chosenAt = Date.now();
}

/** For a click in a game system's own roll dialog, or on an inline roll. @param {Event} event */
export function noteDialog({ target }) {
  if (!(target instanceof Element)) return;
  const field = target.closest("dialog, .application, .app, form")?.querySelector(MODE_FIELDS);
  const chosen = field instanceof HTMLSelectElement ? field.value : null;
  if (isPrivateMode(chosen ?? target.closest("a.inline-roll")?.getAttribute("data-mode"))) chosenAt = Date.now();
}

/** Decided when the roll's dialog is first seen. @param {foundry.applications.dice.RollResolver} resolver */
export function isPrivate(resolver) {
  if (!decided.has(resolver)) {
    const options = /** @type {Record<string, unknown>} */ (resolver.roll?.options ?? {});
    const modes = [...modesInSettings(), options.rollMode, options.messageMode];
    decided.set(resolver, modes.some(isPrivateMode) || Date.now() - chosenAt < CHOICE_MS);
  }
  return Boolean(decided.get(resolver));
}
