// The chat screen. The server renders each state of an answer; this sends, shows and stops.

import { $, Refusal, complain, fitHeight, lastEvent, post, refresh } from "./page.js";

const composer = $("#composer");
const box = composer.elements.message;
const { conversation, person } = composer.dataset;
const draftKey = () => `message ${person} ${new URLSearchParams(location.search).get("c") ?? ""}`;
let running = null;
let poll;

const toEnd = () => scrollTo(0, document.body.scrollHeight);
const nearEnd = () => document.body.scrollHeight - scrollY - innerHeight < 140;

function type(text) {
  box.value = text;
  sessionStorage[draftKey()] = text;
  fitHeight(box);
}

function append(tag, className) {
  return $("#thread").appendChild(Object.assign(document.createElement(tag), { className, dir: "auto" }));
}

function setRunning(controller) {
  running = controller;
  $("#send").hidden = Boolean(controller);
  $("#stop").hidden = !controller;
  $("#elapsed").textContent = "";
}

async function show(response, answer) {
  const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
  let html, rest = "";
  for (let part = await reader.read(); !part.done; part = await reader.read()) {
    [html, rest] = lastEvent(rest + part.value);
    if (!html) continue;
    const follow = nearEnd();
    answer.innerHTML = html;
    if (!answer.isConnected) $("#thread > .answer:last-child").replaceWith(answer); // after a refresh
    if (follow) toEnd();
  }
}

async function send(message) {
  if (running || !message.trim()) return;
  const controller = new AbortController();
  const started = Date.now();
  const clock = setInterval(() => ($("#elapsed").textContent = `${Math.round((Date.now() - started) / 1000)} s`), 1000);
  setRunning(controller);
  if (message === box.value) type("");
  $(".welcome")?.remove();
  append("p", "said").textContent = message;
  const answer = append("div", "answer");
  toEnd();
  let accepted = false;
  try {
    const response = await post("/admin/chat", { message, conversation }, controller.signal);
    accepted = true;
    history.replaceState(null, "", `/admin?${new URLSearchParams({ c: conversation })}`);
    await show(response, answer);
  } catch (error) {
    if (!accepted) type(box.value || message);
    if (!controller.signal.aborted) complain(accepted ? new Refusal("The connection broke, which stops the answer.") : error);
  } finally {
    clearInterval(clock);
    await catchUp();
    setRunning(null);
    if (document.activeElement === document.body) box.focus({ preventScroll: true });
    $("#spoken").textContent = $("#thread > .answer:last-child")?.innerText ?? "";
  }
}

async function catchUp() {
  const follow = nearEnd();
  await refresh();
  if (follow) toEnd();
}

/** An answer that this page is not streaming: one that was just stopped, or started elsewhere. */
function awaitAnswer() {
  clearTimeout(poll);
  if (!("answering" in $("#thread").dataset)) return;
  poll = setTimeout(async () => {
    if (!running) await catchUp();
    awaitAnswer();
  }, 1000);
}

async function watchModel() {
  if ($("#model").dataset.state !== "ready") {
    const response = await fetch("/admin/model").catch(() => null);
    if (response?.ok && !response.redirected) $("#model").outerHTML = await response.text();
  }
  setTimeout(watchModel, $("#model").dataset.state === "failed" && !running ? 5000 : 1000);
}

composer.addEventListener("submit", (event) => {
  event.preventDefault();
  send(box.value);
});
box.addEventListener("input", () => {
  sessionStorage[draftKey()] = box.value;
  fitHeight(box);
});
box.addEventListener("keydown", (event) => {
  if (event.key === "Escape") running?.abort();
  if (event.key !== "Enter" || event.shiftKey || event.isComposing) return;
  event.preventDefault();
  send(box.value);
});
$("#stop").addEventListener("click", () => running?.abort());
$("#main").addEventListener("click", ({ target }) => {
  if (!target.closest("[data-example]")) return;
  type(target.closest("[data-example]").textContent);
  box.focus();
});
$("#main").addEventListener("submit", (event) => {
  if (!event.target.dataset.say || running) return;
  event.preventDefault();
  send(event.target.dataset.say);
});
document.addEventListener("refreshed", awaitAnswer);
addEventListener("beforeunload", (event) => running && event.preventDefault()); // leaving stops the turn

history.scrollRestoration = "manual";
type(box.value || (sessionStorage[draftKey()] ?? ""));
if (!$(".welcome")) toEnd();
awaitAnswer();
watchModel();
