// Lets all the tabs of a browser share one stream, since a browser opens at most six connections to the tray.
// The tab that was last opened or looked at reads it, and passes each message on to the others.

const SILENCE_MS = 15_000; // the reader has been frozen or has crashed
const HANDOVER_MS = 200;

/**
 * `read` runs in one tab at a time, until its signal aborts. Returns a function that leaves the stream.
 * @param {string} name
 * @param {(signal: AbortSignal, emit: (message: any) => void) => void} read
 * @param {(message: any) => void} onMessage
 */
export function shareStream(name, read, onMessage) {
  const channel = new BroadcastChannel(name);
  const listening = new AbortController();
  /** @type {AbortController | null} */
  let reading = null;
  let newestClaim = 0; // the tab that made it is the reader
  let timer = 0;

  function stopReading() {
    reading?.abort();
    reading = null;
    clearTimeout(timer);
  }
  function takeOver() {
    stopReading();
    const claim = Math.max(Date.now(), newestClaim) + Math.random();
    [newestClaim, reading] = [claim, new AbortController()];
    channel.postMessage({ claim });
    read(reading.signal, (message) => {
      channel.postMessage({ claim, message });
      onMessage(message);
    });
  }
  function handOver() {
    if (reading) channel.postMessage({ claim: newestClaim, left: true });
    stopReading();
  }

  channel.onmessage = ({ data: { claim, message, left } }) => {
    if (claim < newestClaim) return;
    newestClaim = claim;
    stopReading();
    timer = setTimeout(takeOver, left ? Math.random() * HANDOVER_MS : SILENCE_MS);
    if (message) onMessage(message);
  };
  // A phone that wakes or finds the Wi-Fi again has a dead connection, so it starts a new one at once.
  const { signal } = listening;
  document.addEventListener("visibilitychange", () => document.hidden || takeOver(), { signal });
  addEventListener("online", takeOver, { signal });
  addEventListener("pagehide", handOver, { signal });
  takeOver();
  return () => {
    listening.abort();
    handOver();
    channel.close();
  };
}
