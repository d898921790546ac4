// The chat screen. The server renders each state of an answer; this sends, shows and stops.

import { $, complain, fitHeight, refresh } from "./page.js";
import { get, lastEvent, post, write } from "./server.js";

const composer = $("#composer");
const box = composer.elements.message;
const { conversation, person } = composer.dataset;
const draftKey = () => `message ${person} ${new URLSearchParams(location.search).get("c") ?? ""}`;
let streamed = null; // the element of the answer that is arriving
let accepted;
let poll;

const toEnd = () => scrollTo(0, document.body.scrollHeight);
const nearEnd = () => document.body.scrollHeight - scrollY - innerHeight < 140;

function keepDraft() {
  sessionStorage[draftKey()] = box.value;
  fitHeight(box);
}

function type(text) {
  box.value = text;
  keepDraft();
}

function append(tag, className) {
  return $("#thread").appendChild(Object.assign(document.createElement(tag), { className, dir: "auto" }));
}

/** Also true of an answer that this page is not streaming, as after a reload. */
const isBusy = () => Boolean(streamed) || "answering" in $("#thread").dataset;

function showState() {
  $("#send").hidden = isBusy();
  $("#stop").hidden = !isBusy();
  if (!isBusy()) $("#stop").disabled = false;
  clearTimeout(poll);
  if (isBusy() && !streamed) poll = setTimeout(catchUp, 1000);
}

async function catchUp() {
  const follow = nearEnd();
  await refresh();
  showState();
  if (follow) toEnd();
  if (!isBusy()) $("#spoken").textContent = $("#thread > .answer:last-child")?.innerText ?? "";
}

async function stream(response) {
  const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
  // If the connection breaks the turn goes on, and the page catches up with it.
  const next = () => reader.read().catch(() => ({ done: true }));
  let html, rest = "";
  for (let part = await next(); !part.done; part = await next()) {
    [html, rest] = lastEvent(rest + part.value);
    const follow = nearEnd();
    if (html) streamed.innerHTML = html;
    if (follow) toEnd();
  }
}

async function send(message) {
  if (isBusy() || !message.trim()) return;
  const started = Date.now();
  const clock = setInterval(() => ($("#elapsed").textContent = `${Math.round((Date.now() - started) / 1000)} s`), 1000);
  if (message === box.value) type("");
  $(".welcome")?.remove();
  const said = append("p", "said");
  said.textContent = message;
  streamed = append("div", "answer");
  showState();
  toEnd();
  try {
    accepted = write("/admin/chat", { message, conversation }, (response) => response);
    const response = await accepted;
    history.replaceState(null, "", `/admin?${new URLSearchParams({ c: conversation })}`);
    await stream(response);
  } catch (error) {
    said.remove();
    type(box.value || message);
    complain(error);
  } finally {
    clearInterval(clock);
    $("#elapsed").textContent = "";
    streamed = null;
    await catchUp();
    if (document.activeElement === document.body) box.focus({ preventScroll: true });
  }
}

async function stop() {
  if (!isBusy()) return;
  $("#stop").disabled = true;
  await Promise.allSettled([accepted]); // there is nothing to stop until the turn has begun
  await post("/admin/chat/stop", { conversation }).catch((error) => {
    $("#stop").disabled = false;
    complain(error);
  });
}

async function watchModel() {
  if ($("#model").dataset.state !== "ready") {
    const html = await get("/admin/model");
    if (html) $("#model").outerHTML = html;
  }
  setTimeout(watchModel, $("#model").dataset.state === "failed" && !isBusy() ? 5000 : 1000);
}

composer.addEventListener("submit", (event) => {
  event.preventDefault();
  send(box.value);
});
box.addEventListener("input", keepDraft);
box.addEventListener("keydown", (event) => {
  if (event.key === "Escape") stop();
  if (event.key !== "Enter" || event.shiftKey || event.isComposing) return;
  event.preventDefault();
  send(box.value);
});
$("#stop").addEventListener("click", stop);
$("#main").addEventListener("click", ({ target }) => {
  if (!target.closest("[data-example]")) return;
  type(target.closest("[data-example]").textContent);
  box.focus();
});
document.addEventListener("refreshed", () => {
  if (streamed && "answering" in $("#thread").dataset) $("#thread > .answer:last-child").replaceWith(streamed);
});

history.scrollRestoration = "manual";
type(box.value || (sessionStorage[draftKey()] ?? ""));
if (!$(".welcome")) toEnd();
showState();
watchModel();
