// A player's own phone: their decisions, their rolls and their sheet, for each character that it holds.

import { call, follow, OFFLINE, pause, setBanner } from "../api.js";
import { board, turnOrder } from "../board.js";
import { button, h, loadStyles, panel, part, say } from "../dom.js";
import { ownDice } from "../panels/player-dice.js";
import { ownSheet } from "../panels/player-sheet.js";
import { forgetPlayerToken, playerTokens } from "../tokens.js";

const DOUBLE_TAP_MS = 350; // the second half of a double tap must not land on the next question
const RECHECK_MS = 5000;
const HOW_TO_JOIN = "Ask the GM to show your character’s code, and scan it.";

/** Null if the token is withdrawn, or is for another campaign. */
async function seatOf(token) {
  for (;;) {
    try {
      const { sheet } = await (await call("GET", "/player/view", undefined, { token })).json();
      return sheet && { token, id: sheet.id, name: sheet.name };
    } catch (error) {
      if (error.status === 401) return null;
      setBanner(OFFLINE);
      await pause(1000);
    }
  }
}

function status({ questions, my_throw: myThrow, sheet, requests, answered_early: early, verdict }) {
  const roll = requests.find(({ kind }) => kind === "roll");
  if (questions.some(({ assumed }) => !assumed)) return { text: "Your choice", mine: true };
  if (myThrow) return { text: sheet.acting ? "Your turn: throw" : "Your throw", mine: true };
  if (questions.length > 0) return { text: "Your choice, until the GM confirms", mine: true };
  if (early) return { text: "Your answer is in", mine: false };
  if (roll) return { text: `${roll.label} waits in line`, mine: false };
  if (verdict) return { text: "Waiting for the GM’s OK", mine: false };
  return { text: sheet.acting ? "Your turn" : "", mine: sheet.acting };
}

/** Shows one character. `post` sends to a player's route, and resolves to whether the tray took it. */
function seatPage(post) {
  let view;
  let tappedAt = -Infinity;
  function tapButton({ label, index, role, tick, stakes }) {
    const onclick = (event) => {
      if (event.detail > 1 && event.timeStamp - tappedAt < DOUBLE_TAP_MS) return;
      tappedAt = event.timeStamp;
      post("/tap", { revision: view.revision, index });
      if (!tick) scrollTo(0, 0);
    };
    if (tick) return button(tick.name, onclick, "tick", { role: "checkbox", "aria-checked": String(tick.on) });
    const adds = stakes && !label.includes(stakes.replace("Throw ", ""));
    const words = [h("span", {}, label), adds && h("small", {}, stakes)];
    return button(words, onclick, role === "assumed" ? "suggested" : "");
  }
  const group = (label, taps) => h("div.taps", { role: "group", "aria-label": label }, taps.map(tapButton));
  function question({ title, lines, assumed, taps }) {
    const known = taps.map(({ stakes }) => stakes).filter(Boolean);
    const sameStakes = known.length > 1 && new Set(known).size === 1;
    return h(
      `section.panel.question.${assumed ? "" : "asked"}`,
      { "aria-label": title },
      h("h2", {}, title),
      lines.filter(Boolean).map((line) => h("p", {}, line)),
      group(title, sameStakes ? taps.map((tap) => ({ ...tap, stakes: "" })) : taps),
    );
  }

  const prompt = part(h("p.prompt", { role: "status" }), (text) => text);
  const questions = part(h("div.column.questions"), (all) => all.map(question));
  const changeable = part(h("div.column.questions"), (all) => [
    all.length > 0 && h("p.hint", {}, "What is marked stands, unless you tap another."),
    all.map(question),
  ]);
  const rolls = part(h("section.panel", { "aria-label": "Rolls" }), (taps) => {
    return taps.length > 0 && [h("h2", {}, "Ask for a roll"), group("Ask for a roll", taps)];
  });
  const [stage, order] = [board({ withChoices: false }), turnOrder()];
  const [dice, sheet] = [ownDice(post), ownSheet(post)];
  const node = h(
    "div.columns.seat",
    {},
    h("div.column", {}, prompt, questions, stage, changeable, dice, rolls),
    h("aside", {}, sheet, order),
  );

  function show(next) {
    view = next;
    node.dataset.revision = view.revision;
    const { text, mine } = status(view);
    if (mine && !prompt.classList.contains("mine") && navigator.userActivation?.hasBeenActive) navigator.vibrate?.(200);
    prompt.classList.toggle("mine", mine);
    prompt.show(text);
    document.title = `${mine ? "● " : ""}${view.sheet.name} · dicetray`;
    const taps = view.taps.map((tap, index) => ({ ...tap, index }));
    const all = view.questions.map((each, at) => ({ ...each, taps: taps.filter((tap) => tap.question === at) }));
    questions.show(all.filter(({ assumed }) => !assumed));
    changeable.show(all.filter(({ assumed }) => assumed));
    rolls.show(taps.filter((tap) => tap.question === null));
    for (const each of [stage, dice, sheet]) each.show(view);
    order.show(view.roster);
  }
  return Object.assign(node, { show });
}

function notJoined() {
  const tokens = playerTokens();
  // The campaign or the party may come back.
  setInterval(async () => (await Promise.all(tokens.map(seatOf))).some(Boolean) && location.reload(), RECHECK_MS);
  const forget = () => {
    for (const token of tokens) forgetPlayerToken(token);
    location.reload();
  };
  return panel(
    "Not joined",
    tokens.length > 0 && h("p", {}, "This phone’s code has been withdrawn, or is for another campaign."),
    h("p", {}, HOW_TO_JOIN),
    tokens.length > 0 && button("Forget this phone’s codes", forget),
  );
}

export default async function (main) {
  loadStyles("/static/styles/player.css");
  const seats = (await Promise.all(playerTokens().map(seatOf))).flatMap((seat) => seat ?? []);
  if (seats.length === 0) return main.append(notJoined());

  let leave = () => {};
  let waiting = [];
  const holder = h("div");
  const tabs = part(h("div.tabs", { role: "group", "aria-label": "Characters" }), ({ open, asked }) =>
    seats.map((seat) => {
      const classes = asked.includes(seat.id) ? "waiting" : "";
      return button(seat.name, () => sit(seat), classes, { "aria-pressed": String(seat.id === open) });
    }),
  );
  tabs.hidden = seats.length === 1;

  // Only the character on screen has a stream. Every view says whom the tray waits for, so the page can turn to them.
  function sit(seat) {
    const { token } = seat;
    async function post(path, body) {
      try {
        return Boolean(await call("POST", `/player${path}`, body, { token }));
      } catch (error) {
        say(error.message);
        return false;
      }
    }
    const page = seatPage(post);
    function onView(view) {
      if (!view.sheet) return location.reload();
      const newlyAsked = seats.find(({ id }) => view.waiting_for.includes(id) && !waiting.includes(id));
      const stillAsked = waiting.includes(seat.id) && seats.find(({ id }) => view.waiting_for.includes(id));
      waiting = view.waiting_for;
      const next = newlyAsked || stillAsked;
      if (next && !waiting.includes(seat.id) && !document.querySelector("dialog[open]")) return sit(next);
      page.show(view);
      tabs.show({ open: seat.id, asked: waiting });
      if (!page.isConnected) holder.replaceChildren(page);
    }
    leave();
    leave = follow("/player/events", onView, { token, onRefused: () => location.reload() });
  }
  main.append(tabs, holder);
  sit(seats[seats.length - 1]);
}
