// Picks the view from the address.

import { get, pause } from "./api.js";
import { h, panel } from "./dom.js";

const VIEWS = [
  { path: "/", name: "Table", file: "table" },
  { path: "/gm", name: "GM", file: "gm", gm: true },
  { path: "/tray", name: "Tray", file: "tray", gm: true, mock: true },
  { path: "/stats", name: "Stats", file: "stats" },
  { path: "/setup", name: "Set-up", file: "setup", gm: true },
];

let tray;
while (!(tray = await get("").catch(() => null))) await pause(1000);

const view = VIEWS.find(({ path }) => path === location.pathname);
const offered = VIEWS.filter(({ gm, mock }) => (tray.gm || !gm) && (tray.mock || !mock));
const link = ({ path, name }) => h("a", { href: path, "aria-current": path === view.path && "page" }, name);
document.querySelector("nav").append(...offered.map(link));
document.title = `${view.name} · dicetray`;
document.body.className = view.file;
document.documentElement.className = new URLSearchParams(location.search).has("overlay") ? "overlay" : "";

const main = document.querySelector("main");
if (view.gm && !tray.gm) {
  const how = tray.mock
    ? "Open the address that dicetray printed when it started."
    : "On the tray, hold OK and choose “The tray”, then “GM’s page”. Scan the code that it shows.";
  main.append(panel("For the GM only", h("p", {}, how)));
} else {
  (await import(`./views/${view.file}.js`)).default(main, tray);
}
