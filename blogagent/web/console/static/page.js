// What every screen shares: refreshing in place, the toast and dialogs.

import { edited, twinOf } from "./forms.js";
import { Refusal } from "./server.js";

export const $ = (selector, root = document) => root.querySelector(selector);

/** This page as the server has it now, if it can be had. */
export async function fetchPage() {
  const html = await fetch(location.href).then((r) => (r.ok ? r.text() : "")).catch(() => "");
  const page = new DOMParser().parseFromString(html, "text/html");
  return $("meta[name=csrf]", page) && page; // but not the sign-in page, to which it may have led
}

let refreshes = 0;

/** Swaps the page's `data-live` parts for fresh ones. Forms with typing in them stay, but for one just `sent`. */
export async function refresh(sent) {
  const turn = ++refreshes;
  const fresh = await fetchPage();
  if (!fresh || turn !== refreshes) return;
  const focused = document.activeElement;
  const place = focused.closest("[data-place]")?.dataset.place;
  for (const part of document.querySelectorAll("[data-live]")) {
    const next = fresh.getElementById(part.id);
    if (!next || next.isEqualNode(part)) continue; // an open menu or a selection then stays
    for (const form of part.querySelectorAll("form[method=post]")) {
      if (form !== sent && edited(form).length) twinOf(form, next)?.replaceWith(form);
    }
    part.replaceWith(next);
  }
  document.title = fresh.title;
  (focused.isConnected ? focused : ($(`[data-place="${place}"]`) ?? $("#main"))).focus({ preventScroll: true });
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
