// What every screen shares: talking to the server, refreshing in place, the toast and dialogs.

export const $ = (selector, root = document) => root.querySelector(selector);
export const csrf = { "X-CSRF-Token": $("meta[name=csrf]").content };
export const UNREACHABLE = "The server could not be reached. Check your connection and try again.";

/** A failure that is worded for the person. Anything else is a bug, and is left to surface. */
export class Refusal extends Error {}

export function refusal(status, body) {
  if (status === 401) return new Refusal("You are signed out. Reload the page to sign in again.");
  let detail;
  try {
    detail = JSON.parse(body).detail.replace(/\\([\\`*[<|~])/g, "$1"); // it quotes text escaped for Markdown
  } catch {
    detail = `The server answered with status ${status}.`; // a proxy's own error page
  }
  return new Refusal(detail[0].toUpperCase() + detail.slice(1));
}

export async function post(url, body) {
  const isFile = body instanceof Blob;
  const headers = { ...csrf, "Content-Type": isFile ? "application/octet-stream" : "application/json" };
  const response = await fetch(url, { method: "POST", headers, body: isFile ? body : JSON.stringify(body) }).catch(
    () => Promise.reject(new Refusal(UNREACHABLE)),
  );
  if (!response.ok) throw refusal(response.status, await response.text());
  return response;
}

/** Splits server-sent events into the data of the last whole one, if any, and what is left over. */
export function lastEvent(text) {
  const [rest, last] = text.split("\n\n").reverse();
  return [last?.replace(/^data: /gm, ""), rest];
}

let refreshes = 0;

/** Fetches the page again and swaps its `data-live` parts, leaving what is being typed elsewhere. */
export async function refresh() {
  const turn = ++refreshes;
  const html = await fetch(location.href).then((r) => (r.ok && !r.redirected ? r.text() : null), () => null);
  if (!html || turn !== refreshes) return;
  const fresh = new DOMParser().parseFromString(html, "text/html");
  const focused = document.activeElement;
  const place = focused.closest("[data-place]")?.dataset.place;
  for (const part of document.querySelectorAll("[data-live]")) {
    const next = fresh.getElementById(part.id);
    if (next && !next.isEqualNode(part)) part.replaceWith(next); // an open menu or a selection then stays
  }
  document.title = fresh.title;
  if (!focused.isConnected) ($(`[data-place="${place}"]`) ?? $("#main")).focus({ preventScroll: true });
  document.dispatchEvent(new CustomEvent("refreshed", { detail: fresh }));
}

let toastTimer;

export function toast(html, failed = false) {
  const box = $("#toast");
  box.innerHTML = html;
  box.classList.toggle("failed", failed);
  const fade = () => {
    if (box.matches(":hover, :focus-within")) toastTimer = setTimeout(fade, 1000);
    else toast("");
  };
  clearTimeout(toastTimer);
  if (html) toastTimer = setTimeout(fade, failed ? 15000 : 7000);
}

export function complain(error, slot) {
  if (!(error instanceof Refusal)) throw error;
  if (!slot) toast("<p></p>", true);
  (slot ?? $("#toast p")).textContent = error.message;
}

/** Opens a dialog, and resolves to the value of the button that closed it. */
export function ask(dialog, html) {
  if (html) {
    dialog.innerHTML = html;
    dialog.ariaLabel = $("h2", dialog).textContent;
  }
  dialog.returnValue = "";
  dialog.showModal();
  return new Promise((resolve) => dialog.addEventListener("close", () => resolve(dialog.returnValue), { once: true }));
}

export function confirmed(question, verb) {
  $("#question").textContent = question;
  $("#confirm [data-close=yes]").textContent = verb;
  return ask($("#confirm"));
}

export function fitHeight(textarea) {
  textarea.style.height = "auto";
  textarea.style.height = `${textarea.scrollHeight}px`;
}

export function onDrop(target, receive) {
  const hasFiles = (event) => event.dataTransfer.types.includes("Files");
  target.addEventListener("dragover", (event) => {
    if (!hasFiles(event)) return;
    event.preventDefault();
    target.classList.add("dragging");
  });
  target.addEventListener("dragleave", () => target.classList.remove("dragging"));
  target.addEventListener("drop", (event) => {
    if (!hasFiles(event)) return;
    event.preventDefault();
    target.classList.remove("dragging");
    receive([...event.dataTransfer.files]);
  });
}
