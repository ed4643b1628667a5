// For the GM's phone. Tabs switch without a reload, so that typed text is kept.

import { follow } from "../api.js";
import { button, h } from "../dom.js";
import { backup } from "../panels/backup.js";
import { campaigns } from "../panels/campaigns.js";
import { discord } from "../panels/discord.js";
import { foundry } from "../panels/foundry.js";
import { history } from "../panels/history.js";
import { party } from "../panels/party.js";
import { phones } from "../panels/phones.js";
import { play } from "../panels/play.js";
import { players } from "../panels/players.js";
import { report } from "../panels/report.js";
import { settings } from "../panels/settings.js";

// A panel is an element. It may have `show(view)`, and `refresh()` for whenever its tab is opened.
/** @type {Record<string, (() => any)[]>} */
const TABS = {
  Play: [play],
  Party: [party],
  History: [history],
  More: [campaigns, settings, players, phones, discord, foundry, backup, report],
};

export default function (main) {
  let view;
  const tabs = Object.entries(TABS).map(([name, builders]) => ({
    name,
    builders,
    /** @type {any[] | null} */
    panels: null,
    button: button(name, () => open(name), "", { role: "tab" }),
    page: h(`div.tab-${name.toLowerCase()}`, { role: "tabpanel", "aria-label": name }),
  }));

  function open(name) {
    sessionStorage.setItem("tab", name);
    for (const tab of tabs) {
      tab.page.hidden = tab.name !== name;
      tab.button.setAttribute("aria-selected", String(tab.name === name));
      if (tab.name !== name) continue;
      if (!tab.panels) {
        tab.panels = tab.builders.flatMap((build) => build());
        tab.page.append(...tab.panels);
        for (const panel of tab.panels) panel.show?.(view);
      }
      for (const panel of tab.panels) panel.refresh?.();
    }
  }

  function onkeydown({ key, target }) {
    const way = { ArrowLeft: -1, ArrowRight: 1 }[key];
    if (!way) return;
    const next = tabs.at((tabs.findIndex((tab) => tab.button === target) + way) % tabs.length);
    next?.button.focus();
    next?.button.click();
  }
  const tabList = h(
    "div.tabs",
    { role: "tablist", onkeydown },
    tabs.map((tab) => tab.button),
  );
  follow("/gm/events", (next) => {
    const first = !view;
    view = next;
    for (const panel of tabs.flatMap((tab) => tab.panels ?? [])) panel.show?.(view);
    tabs[0].button.classList.toggle("waiting", Boolean(view.verdict || view.correcting));
    if (!first) return;
    main.append(tabList, ...tabs.map((tab) => tab.page));
    open(tabs.find((tab) => tab.name === sessionStorage.getItem("tab"))?.name ?? tabs[0].name);
  });
}
