// The editor: what differs from the stored post, keeping it across reloads, and saving it.

import { $, ask, complain, fitHeight, post, refresh, toast } from "./page.js";
import { showCover, watchImages } from "./images.js";
import { showPreview, watchWriting } from "./writing.js";

const form = $("#post");
const fields = form.elements;
const problem = $(".editor [data-problem]");
const coauthors = [...document.querySelectorAll("[name=coauthor_ids]")];
let { id, version } = form.dataset;
let stored; // the fields as they were when last loaded or saved
let saving = false;

const same = (a, b) => JSON.stringify(a) === JSON.stringify(b);
const differing = (values, from) => Object.fromEntries(Object.entries(values).filter(([name, value]) => !same(value, from[name])));
const draftKey = () => `post ${form.dataset.writer} ${id || form.dataset.kind}`;

function read() {
  const texts = ["title", "slug", "content", "excerpt", "cover", "cover_alt", "published_at", "kind"];
  return {
    author_id: Number(fields.author_id.value),
    ...Object.fromEntries(texts.map((name) => [name, fields[name].value])),
    // A tag may hold a comma, which is then written twice.
    tags: (fields.tags.value.match(/(?:[^,]|,,)+/g) ?? []).map((tag) => tag.replaceAll(",,", ",").trim()).filter(Boolean),
    coauthor_ids: coauthors.filter((box) => box.checked).map((box) => Number(box.value)),
  };
}

function write(values) {
  for (const [name, value] of Object.entries(values)) {
    if (name === "coauthor_ids") coauthors.forEach((box) => (box.checked = value.includes(Number(box.value))));
    else if (name === "tags") fields.tags.value = value.map((tag) => tag.replaceAll(",", ",,")).join(", ");
    else if (fields[name].value !== String(value)) fields[name].value = value; // setting it moves the caret
  }
}

/** Shows a stored post, except in the fields where something was `typed` since. */
function load(values, typed = {}) {
  write({ ...values, ...typed });
  // Reading back gives the fields' own line ends and order, which are no edit.
  stored = { ...read(), ...Object.fromEntries(Object.keys(typed).map((name) => [name, values[name]])) };
  showCover();
  showPreview();
}

function isFuture() {
  const now = new Date().toLocaleString("sv", { timeZone: form.dataset.zone }).replace(" ", "T");
  return fields.published_at.value > now;
}

// The tab's own copy survives another tab's edits; the shared one survives closing the tab.
function forgetDraft() {
  for (const storage of [sessionStorage, localStorage]) storage.removeItem(draftKey());
}

function noteChanges() {
  const typed = differing(read(), stored);
  let state = id ? "Saved" : "";
  if (Object.keys(typed).length) {
    state = "Unsaved";
    try {
      for (const storage of [sessionStorage, localStorage]) storage[draftKey()] = JSON.stringify({ version, typed });
    } catch {
      state = "Unsaved, and this browser has no room to keep it";
    }
  } else if (draftKey() in sessionStorage) forgetDraft();
  $("#state").textContent = state;
  $("[data-dated]")?.replaceChildren(isFuture() ? "Schedule" : "Publish");
  $("#toggle-details").ariaExpanded = String(!$("#details").hidden);
  fitHeight(fields.title);
}

async function store(status) {
  const sent = read();
  const body = { ...differing(sent, stored), ...(id ? { version } : { kind: sent.kind }), status };
  for (const name of ["slug", "published_at"]) if (!body[name]) delete body[name];
  const saved = await (await post(id ? `/admin/posts/${id}` : "/admin/posts", body)).json();
  if (!saved.stored) {
    if ((await ask($("#dialog"), saved.dialog)) !== "overwrite") return null;
    version = saved.version;
    return store(status);
  }
  forgetDraft();
  ({ id, version } = saved);
  history.replaceState(null, "", `/admin/posts/${id}`);
  load(saved.stored, differing(read(), sent)); // typing goes on while a save is under way
  return saved;
}

async function save(button) {
  if (saving) return;
  saving = true;
  $("#bar").ariaBusy = "true";
  problem.textContent = "";
  const submits = button?.matches("[data-submit]");
  const status = button?.matches("[data-dated], [data-submit]") && isFuture() ? "scheduled" : button?.value || null;
  try {
    let outcome = await store(submits ? null : status);
    if (!outcome) return;
    if (submits) outcome = await (await post(`/admin/posts/${id}/submit`, { status, version })).json();
    $("#restored").hidden = true;
    await refresh();
    toast(outcome.toast);
  } catch (error) {
    complain(error, problem);
  } finally {
    saving = false;
    $("#bar").ariaBusy = null;
    noteChanges();
  }
}

form.addEventListener("submit", (event) => {
  event.preventDefault();
  save(event.submitter);
});
fields.title.addEventListener("keydown", (event) => {
  if (event.key !== "Enter" || event.isComposing) return;
  event.preventDefault();
  fields.content.focus();
});
fields.title.addEventListener("input", () => write({ title: fields.title.value.replaceAll("\n", " ") }));
$("#main").addEventListener("input", noteChanges);
new ResizeObserver(() => requestAnimationFrame(() => fitHeight(fields.title))).observe(form);

document.addEventListener("keydown", (event) => {
  if (event.key !== "s" || !(event.ctrlKey || event.metaKey)) return;
  event.preventDefault();
  form.requestSubmit();
});
document.addEventListener("click", ({ target }) => {
  if (target.closest("#toggle-details")) {
    $("#details").hidden = !$("#details").hidden;
    noteChanges();
  } else if (target.closest("[data-discard]")) {
    forgetDraft();
    location.reload();
  }
});

// An undo or a restore has changed the post. With nothing typed it can simply be shown as it is now.
document.addEventListener("refreshed", ({ detail: page }) => {
  const fresh = $("#post", page).dataset;
  if (fresh.version !== String(version) && same(read(), stored)) {
    version = fresh.version;
    load(JSON.parse(fresh.stored));
  }
  noteChanges();
});

const draft = JSON.parse(sessionStorage[draftKey()] ?? localStorage[draftKey()] ?? "null");
load(JSON.parse(form.dataset.stored), draft?.typed);
if (!same(read(), stored)) {
  version = draft.version; // so that saving finds any work that was done since
  $("#restored").hidden = false;
}
noteChanges();
watchWriting();
watchImages(problem);
