// The GM's side of players' phones: their codes, and what they ask for.

import { get, send, showPicture } from "../api.js";
import { button, fold, h, openDialog, part, pngImage, say } from "../dom.js";
import { LOCAL_ONLY } from "./phones.js";

const POLL_MS = 2000;

const invitePath = (id) => `/players/${encodeURIComponent(id)}/invite`;

async function showCode({ id, name }, network) {
  const invitation = await send(invitePath(id));
  if (!invitation) return;
  const link = h("input", {
    readonly: true,
    value: invitation.url,
    "aria-label": "Link",
    onfocus: () => link.select(),
  });
  const dialog = openDialog(
    `${name}’s code`,
    h("h2", {}, name),
    network ? pngImage(invitation.png, `${name}’s code`, "code") : h("p.warning", {}, LOCAL_ONLY),
    h("p", {}, `Whoever scans this, or opens the link, plays ${name}.`),
    link,
    button("Close", () => dialog.close(), "", { autofocus: true }),
  );
}

export function players() {
  const load = () => get("/players").then(list.show, (error) => say(error.message));
  const list = part(h("ul.rows"), ({ network, players: all }) => {
    function row(player) {
      const { name, invited, joined, connected } = player;
      const state = connected ? "connected" : joined ? "joined" : invited && "invited";
      const withdraw = () => send(invitePath(player.id), undefined, "DELETE").then(load);
      const show = () => showCode(player, network).then(load);
      const buttons = [
        button("Show code", show, "", { "aria-label": `Show ${name}’s code` }),
        invited && button("Withdraw", withdraw, "danger", { "aria-label": `Withdraw ${name}’s code` }),
      ];
      const plate = h("span.plate", {}, h("b", {}, name), state && h("span.tag", {}, state));
      return h("li", {}, plate, h("div.taps", {}, buttons));
    }
    return all.length > 0 ? all.map(row) : h("li.hint", {}, "The party has no characters yet.");
  });
  const node = fold("Players’ phones", load, list);
  setInterval(() => node.open && node.offsetParent && get("/players").then(list.show, () => {}), POLL_MS);
  return node;
}

export function photoButton(name) {
  function open() {
    const [image, close] = [h("img", { alt: "The player’s photo" }), button("Close", () => dialog.close())];
    const dialog = openDialog("The player’s photo", image, close);
    image.style.width = "100%";
    showPicture(image, `/photos/${name}`).then(() => image.hidden && say("that photo is no longer kept"));
  }
  return button("See the player’s photo", open);
}

/** Empty until a player asks for something. */
export function playerRequests() {
  function row({ number, kind, name, label }) {
    const answer = (text, accept) =>
      button(text, () => send("/requests", { number, accept }), "", { "aria-label": `${text}: ${name}, ${label}` });
    const buttons = [answer("Refuse", false), answer(kind === "roll" ? "Roll it now" : "Accept", true)];
    const words = `${name} ${kind === "roll" ? "waits to roll" : "proposes"} ${label}`;
    return h("li", {}, h("p", {}, words), h("div.taps", {}, buttons));
  }
  const node = part(h("section.panel", { "aria-label": "Players", "aria-live": "polite" }), ({ requests, photos }) => [
    requests.length > 0 && [h("h2", {}, "Players ask"), h("ol.rows", {}, requests.map(row))],
    photos.map(photoButton),
  ]);
  const draw = node.show;
  return Object.assign(node, { show: ({ requests, photos }) => draw({ requests, photos }) });
}
