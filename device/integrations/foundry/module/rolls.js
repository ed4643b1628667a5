// Asks the tray for the dice that Foundry's roll dialogs wait for, one dialog at a time and the oldest first.

import { isPrivate } from "./privacy.js";
import { asHtml, call, MODULE, pause, RETRY_MS, TrayError, WAIT_SECONDS } from "./tray.js";

/**
 * @typedef {foundry.applications.dice.RollResolver} Resolver
 * @typedef {{status: "busy" | "waiting" | "confirmed" | "dropped", dice: {sides: number, value: number}[]}} TrayRoll
 */

const SHAPES = ["d4", "d6", "d8", "d10", "d12", "d20", "d100"];
const CHECK_MS = 200;
const MAX_WITHDRAWALS = 20; // attempts, over about three minutes

/** @type {WeakSet<HTMLInputElement>} */
const leftToTheUser = new WeakSet();
let serving = false;
let awaitedPath = "";

const resolvers = () => Array.from(Roll.defaultImplementation.RESOLVERS.values());

/** The dialog's empty boxes for dice from the tray. Foundry adds more for rerolls and exploding dice.
 * @param {Resolver} resolver */
function emptyBoxes(resolver) {
  const inputs = resolver.element?.querySelectorAll(`label[data-method="${MODULE}"] > input:not(:disabled)`) ?? [];
  return Array.from(inputs)
    .filter((input) => input instanceof HTMLInputElement)
    .filter((input) => input.value === "" && !leftToTheUser.has(input));
}

/** @param {HTMLInputElement} box */
const shapeOf = (box) => box.parentElement?.getAttribute("data-denomination") ?? "";

/** Such as "2d6+1d20", or "" if the dialog needs nothing or has closed. @param {Resolver} resolver */
function wantedBy(resolver) {
  const shapes = resolvers().includes(resolver) ? emptyBoxes(resolver).map(shapeOf) : [];
  return SHAPES.filter((shape) => shapes.includes(shape))
    .map((shape) => `${shapes.filter((other) => other === shape).length}${shape}`)
    .join("+");
}

/** @param {HTMLInputElement[]} boxes */
function allowTyping(boxes) {
  for (const box of boxes) {
    leftToTheUser.add(box);
    box.readOnly = false;
  }
}

/** Runs for as long as any dialog is open. */
export async function serveRolls() {
  for (const resolver of resolvers()) isPrivate(resolver); // now, and not when its turn comes
  if (serving) return;
  serving = true;
  try {
    while (resolvers().length) {
      allowTyping(resolvers().flatMap((each) => emptyBoxes(each).filter((box) => !SHAPES.includes(shapeOf(box)))));
      const resolver = resolvers().find(wantedBy);
      await (resolver ? fulfil(resolver) : pause(CHECK_MS));
    }
  } finally {
    serving = false;
  }
}

/** Each request has a new id and is read to its end once, so no die is given twice. @param {Resolver} resolver */
async function fulfil(resolver) {
  const roll = wantedBy(resolver);
  const path = `/foundry/rolls/${foundry.utils.randomID()}`;
  const unwanted = new AbortController();
  const watch = setInterval(() => wantedBy(resolver) === roll || unwanted.abort(), CHECK_MS);
  awaitedPath = path;
  const dice = await askForDice(path, roll, isPrivate(resolver), unwanted.signal);
  awaitedPath = "";
  clearInterval(watch);
  if (unwanted.signal.aborted || wantedBy(resolver) !== roll) return void withdraw(path);
  // To this dialog itself: Roll.registerResult would give them to the first one that has room.
  for (const die of dice) resolver.registerResult(MODULE, `d${die.sides}`, die.value);
  if (!dice.length) allowTyping(emptyBoxes(resolver));
}

/**
 * Keeps trying until the tray has the dice. There are none if it drops or refuses the roll.
 * @param {string} path
 * @param {string} roll
 * @param {boolean} secret
 * @param {AbortSignal} signal
 */
async function askForDice(path, roll, secret, signal) {
  const body = { roll, private: secret, label: game.user?.character?.name ?? game.user?.name ?? "" };
  const told = new Set();
  /** @param {string} text */
  function tellOnce(text) {
    if (!told.has(text) && !signal.aborted) ui.notifications?.warn(`Dice tray: ${asHtml(text)}`);
    told.add(text);
  }
  let taken = false;
  while (!signal.aborted) {
    try {
      const request = taken ? call("GET", `${path}?wait=${WAIT_SECONDS}`, { signal }) : call("PUT", path, { body });
      const { status, dice } = /** @type {TrayRoll} */ (await request);
      if (status === "confirmed") return dice;
      if (status === "dropped") {
        tellOnce("The roll was dropped there. Type the faces, or submit to let Foundry roll.");
        break;
      }
      taken = status === "waiting";
      if (!taken) tellOnce("It is busy. Do not throw until it asks for this roll.");
    } catch (error) {
      if (!(error instanceof TrayError)) throw error;
      tellOnce(error.message);
      if (error.status === 400) break;
      await pause(RETRY_MS);
    }
    await pause(taken ? CHECK_MS : RETRY_MS);
  }
  return [];
}

/** Until the tray has heard, or else it would go on asking for these dice. @param {string} path */
async function withdraw(path) {
  for (let attempt = 0; attempt < MAX_WITHDRAWALS; attempt++) {
    if (await call("DELETE", path).catch(() => null)) return;
    await pause(RETRY_MS * (attempt + 1));
  }
}

export function withdrawOnLeaving() {
  if (awaitedPath) void withdraw(awaitedPath);
}
