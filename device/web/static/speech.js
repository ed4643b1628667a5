// Says each verdict aloud with the browser's own voice.

import { button, say } from "./dom.js";

const SETTLE_MS = 500; // a late die may still change the verdict
const MAX_UNCONFIRMED = 8;

function speak(text) {
  const utterance = new SpeechSynthesisUtterance(text);
  utterance.lang = "en";
  // Some voices send the text to a server, so one on this device comes first.
  const local = speechSynthesis.getVoices().filter((voice) => voice.localService && voice.lang.startsWith("en"));
  if (local.length) utterance.voice = local.find((voice) => voice.default) ?? local[0];
  utterance.onerror = ({ error }) => {
    if (error === "not-allowed") say("Tap the page once, so that the browser lets it speak.");
    else if (error !== "interrupted" && error !== "canceled") say("This browser has no voice to speak with.");
  };
  speechSynthesis.cancel();
  speechSynthesis.speak(utterance);
}

export function speechToggle() {
  let on = localStorage.getItem("speech") === "on";
  let shown = ""; // the verdict that waits for OK
  let spoken = []; // verdicts whose facts have not come yet: a fact is listed only once it is saved
  let newestFact = Infinity;
  let campaign;
  let timer = 0;

  function toggle() {
    on = !on;
    localStorage.setItem("speech", on ? "on" : "off");
    node.setAttribute("aria-pressed", String(on));
    if (on) speak(shown || "Speech is on");
    else speechSynthesis.cancel();
  }

  function announce(text) {
    clearTimeout(timer);
    timer = setTimeout(() => on && speak(text), SETTLE_MS);
  }

  function showFact(summary) {
    // Some actions are confirmed by the press that decides them, so their verdict never waits.
    const index = spoken.indexOf(summary);
    if (index < 0) announce(summary);
    else spoken.splice(index, 1);
  }

  function showVerdict(summary) {
    const added = shown && summary.startsWith(`${shown}; `); // such as an Injury
    announce(added ? summary.slice(shown.length + 2) : summary);
    spoken = [...spoken, summary].slice(-MAX_UNCONFIRMED);
    shown = summary;
  }

  function show(view) {
    const [latest] = view.recent;
    const number = latest?.number ?? 0;
    if (view.campaign !== campaign) [campaign, newestFact] = [view.campaign, number];
    if (number > newestFact) {
      showFact(latest.summary);
      newestFact = number;
      if (!view.verdict) shown = "";
    }
    if (view.verdict && view.verdict.summary !== shown) showVerdict(view.verdict.summary);
    if (view.throw) shown = "";
  }

  const available = "speechSynthesis" in window;
  const node = button("Speak verdicts", toggle, "speech", { "aria-pressed": String(on), hidden: !available });
  return Object.assign(node, { show });
}
