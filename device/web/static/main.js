// Picks the view from the address.

import { get, OFFLINE, pause, setBanner } from "./api.js";
import { h, panel } from "./dom.js";
import { gmToken, PLAYER_PAGE, playerTokens } from "./tokens.js";

const VIEWS = [
  { path: "/", name: "Table", file: "table" },
  { path: PLAYER_PAGE, name: "Me", file: "me", player: true },
  { path: "/gm", name: "GM", file: "gm", gm: true },
  { path: "/tray", name: "Tray", file: "tray", gm: true, mock: true },
  { path: "/stats", name: "Stats", file: "stats" },
  { path: "/setup", name: "Set-up", file: "setup", gm: true },
];

async function connect() {
  for (;;) {
    const about = await get("").catch(() => null);
    setBanner(about ? "" : OFFLINE);
    if (about) return about;
    await pause(1000);
  }
}

function gmOnly({ mock }) {
  const how = mock
    ? "Open the address that dicetray printed when it started."
    : "On the tray, hold OK and choose “The tray”, then “GM’s page”. Scan the code that it shows. On a laptop or a tray with no screen, open the address that dicetray printed when it started, or that “dicetray address” prints.";
  return panel("For the GM only", gmToken() && h("p", {}, "This browser’s code is no longer valid."), h("p", {}, how));
}

const about = await connect();
const view = VIEWS.find(({ path }) => path === location.pathname) ?? VIEWS[0];
const offered = VIEWS.filter(
  ({ gm, mock, player }) => (about.gm || !gm) && (about.mock || !mock) && (playerTokens().length > 0 || !player),
);
const link = ({ path, name }) => h("a", { href: path, "aria-current": path === view.path && "page" }, name);
document.querySelector("nav")?.append(...offered.map(link));
document.title = `${view.name} · dicetray`;
document.body.className = view.file;
document.documentElement.classList.toggle("overlay", new URLSearchParams(location.search).has("overlay"));

const main = document.querySelector("main");
if (view.gm && !about.gm) main?.append(gmOnly(about));
else (await import(`./views/${view.file}.js`)).default(main, about);
