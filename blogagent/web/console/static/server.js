// Talking to the server.

export const csrf = { "X-CSRF-Token": document.querySelector("meta[name=csrf]").content };
export const UNREACHABLE = "The server could not be reached. Check your connection and try again.";

/** A failure that is worded for the person. Anything else is a bug, and is left to surface. */
export class Refusal extends Error {
  status = 0; // no answer came
}

export function refusal(status, body) {
  let detail;
  try {
    detail = JSON.parse(body).detail.replace(/\\([\\`*[<|~_&])/g, "$1"); // it quotes text escaped for Markdown
  } catch {
    detail = `The server answered with status ${status}.`; // a proxy's own error page
  }
  if (status === 401) detail = "You are signed out. Reload the page to sign in again.";
  return Object.assign(new Refusal(detail[0].toUpperCase() + detail.slice(1)), { status });
}

export const unreachable = () => Promise.reject(new Refusal(UNREACHABLE));

/** `randomUUID` is absent on plain HTTP, as on a home network. */
export const randomId = () => [...crypto.getRandomValues(new Uint8Array(16))].map((byte) => byte.toString(16).padStart(2, "0")).join("");

/** The HTML at an address, or null if it cannot be had. Someone who is signed out is redirected. */
export const get = (url) => fetch(url).then((response) => (response.ok && !response.redirected ? response.text() : null)).catch(() => null);

export async function post(url, body, { key, keepalive } = {}) {
  const isFile = body instanceof Blob;
  const headers = { ...csrf, "Content-Type": isFile ? "application/octet-stream" : "application/json", ...(key && { "Idempotency-Key": key }) };
  const response = await fetch(url, { method: "POST", headers, keepalive, body: isFile ? body : JSON.stringify(body) }).catch(unreachable);
  if (response.ok) return response;
  const error = refusal(response.status, await response.text().catch(unreachable));
  throw Object.assign(error, { isFinal: response.status < 500 && !response.headers.has("Retry-After") });
}

let unanswered = {};

/** Posts a write. Until it has a final answer, the same write goes with the same key, and so is done only once. */
export async function write(url, body, read = (response) => response.json().catch(unreachable)) {
  const request = JSON.stringify([url, body]);
  if (unanswered.request !== request) unanswered = { request, key: randomId() };
  const attempt = unanswered;
  try {
    const answer = await read(await post(url, body, attempt));
    attempt.request = null;
    return answer;
  } catch (error) {
    if (error.isFinal) attempt.request = null;
    throw error;
  }
}

/** Splits server-sent events into the data of the last whole one, if any, and what is left over. */
export function lastEvent(text) {
  const [rest, last] = text.split("\n\n").reverse();
  return [last?.replace(/^data: /gm, ""), rest];
}
