// Working copies on their way to the server. Each waits in this browser, under its own key, until it has arrived.

import { Refusal, post } from "./server.js";

const PREFIX = `copy ${document.querySelector("meta[name=writer]").content} `;
const KEEPALIVE_CHARACTERS = 20_000; // a request that outlives its page holds at most 64 KB

let isClosed = false;

export const waiting = () => Object.keys(localStorage).filter((key) => key.startsWith(PREFIX)).map((key) => JSON.parse(localStorage[key]));

/** False if the browser has no room for it. */
export function hold(copy) {
  if (isClosed) return true;
  try {
    localStorage[PREFIX + copy.id] = sessionStorage.copy = JSON.stringify({ ...copy, updated_at: new Date() });
    return true;
  } catch {
    return false;
  }
}

/** The tab's last copy. A page that is reloaded may be rendered before that has arrived. */
export const lastHeld = () => JSON.parse(sessionStorage.copy ?? "null");

export function release({ id, serial }) {
  if (JSON.parse(localStorage[PREFIX + id] ?? "null")?.serial <= serial) localStorage.removeItem(PREFIX + id);
}

export async function deliver(copy) {
  await post("/admin/copies", copy, { keepalive: JSON.stringify(copy).length < KEEPALIVE_CHARACTERS });
  release(copy);
}

/** Sends what closed tabs have left behind. True if any of it arrived. */
export async function deliverAll() {
  let arrived = false;
  for (const copy of waiting()) {
    try {
      await deliver(copy);
      arrived = true;
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      if (error.status === 404) release(copy); // its post is erased, or no longer theirs to see
    }
  }
  return arrived;
}

/** Leaves nothing for the next person at this browser, not even what the editor would keep as it closes. */
export function closeOutbox() {
  isClosed = true;
  waiting().forEach(release);
  sessionStorage.removeItem("copy");
}
