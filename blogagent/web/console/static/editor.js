// The editor's buttons.

import { differing, fields, firstFault, form, learnNames, read } from "./fields.js";
import { showCover, uploads, watchImages } from "./images.js";
import { $, ask, complain, confirmed, refresh, toast } from "./page.js";
import { Refusal, write } from "./server.js";
import { autosave, catchUp, discard, markSaved, note, resume, workingCopy } from "./typing.js";
import { showPreview, watchWriting } from "./writing.js";

const problem = $(".editor [data-problem]");
let unconfirmed = {}; // sent in a save that may or may not have been done
let saving = false;

function draw() {
  const dated = $("[data-dated]");
  const now = new Date().toLocaleString("sv", { timeZone: form.dataset.zone }).replace(" ", "T");
  if (dated) [dated.value, dated.textContent] = fields.published_at.value > now ? ["schedule", "Schedule"] : dated.dataset.dated.split(" ");
  $("#toggle-details").ariaExpanded = String(!$("#details").hidden);
  showCover();
  showPreview();
}

function showDetails(shown) {
  $("#details").hidden = !shown;
  draw();
}

function check() {
  const [field, why] = firstFault() ?? [];
  if (!field) return;
  if (field.closest("#details")) showDetails(true);
  field.focus();
  throw Object.assign(new Refusal(why), { isFinal: true });
}

/** Resolves to nothing if the edit clashes and the person would rather keep writing. */
async function store(action, settle) {
  const [sent, copy, earlier] = [read(), workingCopy(unconfirmed), unconfirmed];
  const body = { ...copy, action, settle, status: $("#bar").dataset.status, unconfirmed: differing(earlier, sent) };
  const saved = await write("/admin/posts", body).catch((error) => {
    if (!error.isFinal) unconfirmed = copy.typed;
    throw error;
  });
  if (!saved.stored) {
    const keep = await ask($("#dialog"), saved.dialog);
    return keep ? store(action, { version: saved.version, keep }) : null;
  }
  unconfirmed = {};
  markSaved(copy, sent, saved);
  return saved;
}

async function save(action) {
  if (saving) return;
  saving = true;
  $("#bar").ariaBusy = "true";
  problem.textContent = "";
  try {
    await uploads();
    check();
    const saved = await store(action);
    if (!saved) return;
    await refresh();
    toast(saved.toast ?? "");
    problem.textContent = saved.warning ?? "";
  } catch (error) {
    if (error.status === 409) await autosave().then(refresh); // the buttons may be out of date
    complain(error, problem);
  } finally {
    saving = false;
    $("#bar").ariaBusy = null;
    draw();
  }
}

await resume();
draw();
watchWriting();
watchImages(problem);

form.addEventListener("submit", (event) => {
  event.preventDefault();
  save(event.submitter?.value ?? "save");
});
$("#main").addEventListener("input", () => {
  note();
  draw();
});
document.addEventListener("keydown", (event) => {
  if (event.key !== "s" || !(event.ctrlKey || event.metaKey)) return;
  event.preventDefault();
  form.requestSubmit();
});
document.addEventListener("click", async ({ target }) => {
  if (target.closest("#toggle-details")) showDetails($("#details").hidden);
  if (target.closest("[data-discard]") && (await confirmed("Drop your unsaved typing? This cannot be undone.", "Drop it"))) {
    discard();
    draw();
  }
});
document.addEventListener("refreshed", ({ detail: page }) => {
  const fresh = $("#post", page).dataset;
  learnNames(JSON.parse(fresh.names));
  catchUp(JSON.parse(fresh.post));
  draw();
});
form.dataset.ready = "";
