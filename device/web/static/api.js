// Calls the tray's HTTP API.

import { say } from "./dom.js";
import { shareStream } from "./shared-stream.js";
import { gmToken } from "./tokens.js";

const STREAM_TIMEOUT_MS = 12_000; // the tray sends a heartbeat every 5 s
const RETRY_MS = 700;
const RELOAD_MS = 300; // time for the panel that replaced the data to say so
const DATA_VERSION = "X-Data-Version";

let dataVersion = ""; // of what this page has loaded

/** After a restore, a switch of campaign or a restart, the page loads everything afresh. Its last toast is kept. */
function checkVersion(version) {
  dataVersion ||= version;
  if (!version || version === dataVersion) return;
  setTimeout(() => {
    sessionStorage.setItem("toast", document.getElementById("toast")?.textContent ?? "");
    location.reload();
  }, RELOAD_MS);
}
if (sessionStorage.getItem("toast")) say(sessionStorage.getItem("toast"));
sessionStorage.removeItem("toast");

/** Shows a banner at the top of the page, or with "" hides it. */
export function setBanner(text) {
  document.getElementById("banner")?.replaceChildren(text);
}

export const OFFLINE = "Lost the tray. Trying again…";
const RENEWED =
  "The GM’s code has been renewed. Scan the new one on the tray or the GM’s phone, or run: dicetray address";

/**
 * Throws an Error with the tray's message, and with `status` and `body` if the tray answered.
 * @param {string} method
 * @param {string} path
 * @param {any} [body]
 * @param {RequestInit & {token?: string | null}} [options] the token is the GM's unless given
 */
export async function call(method, path, body, { token = gmToken(), ...options } = {}) {
  const headers = { Authorization: `Bearer ${token}`, ...(dataVersion && { [DATA_VERSION]: dataVersion }) };
  const data = body instanceof Blob ? body : JSON.stringify(body);
  const response = await fetch(`/api/v1${path}`, { method, headers, body: data, ...options }).catch(() => {
    throw new Error("the tray does not answer");
  });
  checkVersion(response.headers.get(DATA_VERSION) ?? "");
  if (response.ok) return response;
  const answer = await response.json().catch(() => ({ error: response.statusText }));
  throw Object.assign(new Error(answer.error), { status: response.status, body: answer });
}

export const get = async (path) => (await call("GET", path)).json();

/** Returns the answer, or shows the error in a toast and returns undefined. */
export async function send(path, body, method = "POST") {
  try {
    return await (await call(method, path, body)).json();
  } catch (error) {
    say(error.message);
  }
}

/** The banner for a failed request that will be retried. */
export const bannerFor = (error) => ({ 401: RENEWED, 429: error.message, 503: error.message })[error.status] ?? OFFLINE;

const latestRequests = new WeakMap();

/** An <img> cannot send the token, so the picture is fetched. Only the newest request is shown. */
export async function showPicture(image, path) {
  const request = call("GET", path).then((response) => response.blob());
  latestRequests.set(image, request);
  const blob = await request.catch(() => null);
  if (latestRequests.get(image) !== request) return;
  const old = image.src;
  image.hidden = !blob;
  if (blob) image.src = URL.createObjectURL(blob);
  URL.revokeObjectURL(old);
}

export const pause = (ms) => new Promise((resolve) => setTimeout(resolve, ms));

/** Wraps `load` so that calls made while it runs become one more run, after it. */
export function coalesced(load) {
  let running = false;
  let again = false;
  return async () => {
    again = true;
    if (running) return;
    running = true;
    try {
      while (again) {
        again = false;
        await load();
      }
    } finally {
      running = false;
    }
  };
}

// EventSource cannot send the token, so the stream is parsed here. `emit` gets null for a heartbeat.
async function readStream(path, token, signal, emit) {
  const abort = new AbortController();
  const stop = () => abort.abort();
  let timeout = setTimeout(stop, STREAM_TIMEOUT_MS);
  signal.addEventListener("abort", stop);
  try {
    const { body } = await call("GET", path, undefined, { token, signal: abort.signal });
    const [reader, decoder] = [body?.getReader(), new TextDecoder()];
    let unfinished = "";
    while (reader) {
      const { done, value } = await reader.read();
      if (done || signal.aborted) return;
      clearTimeout(timeout);
      timeout = setTimeout(stop, STREAM_TIMEOUT_MS);
      const events = (unfinished + decoder.decode(value, { stream: true })).split("\n\n");
      unfinished = events.pop() ?? "";
      const newest = events.filter((event) => event.startsWith("data: ")).pop();
      emit(newest ? JSON.parse(newest.slice("data: ".length)) : null);
    }
  } finally {
    clearTimeout(timeout);
    signal.removeEventListener("abort", stop);
    stop();
  }
}

/**
 * Calls `onView` with each new view, and reconnects for as long as the page is open. Returns a function that stops.
 * @param {string} path
 * @param {(view: any) => void} onView
 * @param {{token?: string, onRefused?: () => void}} [player] a player's token, and what to do once it is withdrawn
 */
export function follow(path, onView, { token, onRefused } = {}) {
  async function read(signal, emit) {
    while (!signal.aborted) {
      try {
        await readStream(path, token, signal, (view) => emit({ view, version: dataVersion }));
      } catch (error) {
        if (!signal.aborted) emit({ error: { status: error.status, message: error.message }, version: dataVersion });
      }
      await pause(RETRY_MS);
    }
  }
  function onMessage({ view, error, version }) {
    if (version !== dataVersion) get("").catch(() => {}); // the reply says which of the two tabs is out of date
    if (error?.status === 401 && onRefused) return onRefused();
    setBanner(error ? bannerFor(error) : "");
    try {
      if (view) onView(view);
    } catch (failure) {
      reportError(failure); // one view that cannot be drawn must not end the stream
    }
  }
  return shareStream(`${path} ${token ?? ""}`, read, onMessage);
}
