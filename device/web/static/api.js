// Talks to the tray.

import { say } from "./dom.js";

// The token comes after the #, which no server is sent. It is kept, and taken off the address bar.
function takeToken() {
  if (!/^#[\w-]{20,}$/.test(location.hash)) return false;
  localStorage.setItem("token", location.hash.slice(1));
  history.replaceState(null, "", location.pathname);
  return true;
}
takeToken();
addEventListener("hashchange", () => takeToken() && location.reload());

export async function call(method, path, body, signal) {
  const headers = { Authorization: `Bearer ${localStorage.getItem("token")}` };
  const data = body instanceof Blob ? body : JSON.stringify(body);
  const response = await fetch(`/api/v1${path}`, { method, headers, body: data, signal }).catch(() => {
    throw new Error("the tray does not answer");
  });
  if (response.ok) return response;
  const { error } = await response.json().catch(() => ({ error: response.statusText }));
  throw Object.assign(new Error(error), { status: response.status });
}

export const get = async (path) => (await call("GET", path)).json();

// Gives the answer, or says what went wrong and gives nothing.
export async function send(path, body, method = "POST") {
  try {
    return await (await call(method, path, body)).json();
  } catch (error) {
    say(error.message);
  }
}

export async function showPicture(image, path) {
  const turn = (image.turn = (image.turn ?? 0) + 1);
  const blob = await call("GET", path).then((response) => response.blob(), () => null);
  if (turn !== image.turn) return;
  const old = image.src;
  image.hidden = !blob;
  if (blob) image.src = URL.createObjectURL(blob);
  URL.revokeObjectURL(old);
}

export const pause = (ms) => new Promise((done) => setTimeout(done, ms));

const SILENT_MS = 12000; // the tray speaks every 5 s

// EventSource cannot send the token, so the stream is read by hand.
export async function follow(path, onView) {
  const lost = document.getElementById("lost");
  for (;;) {
    const abort = new AbortController();
    let watchdog = setTimeout(() => abort.abort(), SILENT_MS);
    try {
      const { body } = await call("GET", path, undefined, abort.signal);
      const reader = body.pipeThrough(new TextDecoderStream()).getReader();
      for (let rest = "", chunk; !(chunk = await reader.read()).done; ) {
        clearTimeout(watchdog);
        watchdog = setTimeout(() => abort.abort(), SILENT_MS);
        const events = (rest + chunk.value).split("\n\n");
        rest = events.pop();
        const newest = events.findLast((event) => event.startsWith("data: "));
        if (newest) onView(JSON.parse(newest.slice(6)));
        lost.hidden = true;
      }
    } catch (error) {
      if (error.status === 401) return location.reload();
    }
    abort.abort();
    lost.hidden = false;
    await pause(700);
  }
}
