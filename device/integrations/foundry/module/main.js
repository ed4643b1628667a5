// Makes the dice tray one of Foundry's ways to fulfil a roll.

import { followOtherRolls } from "./chat.js";
import { noteChatCommand, noteDialog } from "./privacy.js";
import { serveRolls, withdrawOnLeaving } from "./rolls.js";
import { MODULE } from "./tray.js";

Hooks.once("init", () => {
  CONFIG.Dice.fulfillment.methods[MODULE] = {
    label: "Dice tray",
    icon: '<i class="fa-solid fa-camera"></i>',
    interactive: true,
    resolver: foundry.applications.dice.RollResolver,
  };
  game.settings?.register(MODULE, "pairing", {
    name: "Pairing code",
    hint: "Copy it from the tray's page for the GM, under More. It is kept in this browser only.",
    scope: "client",
    config: true,
    type: String,
    default: "",
  });
  game.settings?.register(MODULE, "chat", {
    name: "Put the tray's other rolls in chat",
    hint: "Those that Foundry did not ask for. The GM's browser sends them, so it must be paired.",
    scope: "world",
    config: true,
    type: Boolean,
    default: false,
  });
});

Hooks.once("ready", () => void followOtherRolls());
Hooks.on("renderRollResolver", () => void serveRolls());
addEventListener("pagehide", withdrawOnLeaving);
Hooks.on("chatMessage", (_log, text) => void noteChatCommand(text));
for (const type of ["click", "keydown"]) addEventListener(type, noteDialog, { capture: true });
