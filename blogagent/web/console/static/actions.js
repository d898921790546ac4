// Sends every form that posts as JSON and carries out the answer, so that a refusal costs no typing.

import "./clicks.js";
import "./picker.js";
import { carryOver, edited, twinOf, valuesOf } from "./forms.js";
import { asLeft } from "./lists.js";
import { closeOutbox, deliverAll, waiting } from "./outbox.js";
import { $, ask, complain, confirmed, fetchPage, refresh, toast } from "./page.js";
import { Refusal, write } from "./server.js";

const signsOut = (form) => form.getAttribute("action") === "/admin/signout";

async function mayCloseOutbox() {
  await deliverAll();
  return !waiting().length || confirmed("Some of your typing has not reached the server. Signing out drops it.", "Sign out");
}

async function submit(form) {
  form.ariaBusy = "true";
  try {
    const outcome = await write(form.getAttribute("action"), valuesOf(form));
    if (signsOut(form)) closeOutbox();
    if (outcome.location) {
      sessionStorage.toast = outcome.toast ?? "";
      return location.assign(asLeft(outcome.location));
    }
    form.closest("dialog")?.close();
    await refresh(form);
    toast(outcome.toast ?? "");
    if (outcome.dialog) ask($("#dialog"), outcome.dialog);
  } catch (error) {
    await recover(form, error);
  }
  form.ariaBusy = null;
}

async function recover(form, error) {
  const slot = $("[data-problem]", form);
  if (!slot) {
    form.closest("dialog")?.close();
    await refresh(); // most such refusals mean that the page is out of date
  } else if (error.status === 409 && form.elements.version) {
    const page = await fetchPage();
    const twin = page && twinOf(form, page);
    if (twin && twin.elements.version.value !== form.elements.version.value) return renew(form, twin, error);
  }
  complain(error, slot);
}

/** The row has changed since the form was shown. The edit goes again, unless the same field was changed. */
function renew(form, twin, error) {
  if (!edited(form).length || form.closest("dialog")) {
    form.elements.version.value = twin.elements.version.value;
    return form.closest("dialog") ? complain(error, $("[data-problem]", form)) : submit(form);
  }
  const clashes = carryOver(form, twin);
  form.replaceWith(twin);
  if (!clashes.length) return submit(twin);
  const changes = clashes.map(({ field, theirs }) => `${$("span", field.labels[0])?.textContent ?? field.name} to “${theirs}”`);
  complain(new Refusal(`Someone else has changed ${changes.join(" and ")}. Save again to replace that with yours.`), $("[data-problem]", twin));
  clashes[0].field.focus();
}

document.addEventListener("submit", async (event) => {
  const form = event.target;
  if (event.defaultPrevented || form.getAttribute("method") !== "post") return;
  event.preventDefault();
  if (form.ariaBusy === "true") return;
  if (signsOut(form) && !(await mayCloseOutbox())) return;
  if (!form.dataset.confirm || (await confirmed(form.dataset.confirm, event.submitter.textContent))) submit(form);
});

document.addEventListener("change", ({ target }) => {
  if (target.matches(".filters select")) target.form.requestSubmit();
});

document.addEventListener("click", async ({ target }) => {
  const button = target.closest("button");
  if (button?.matches("[data-open]")) ask(button.nextElementSibling);
  if (button?.matches("[data-close]")) button.closest("dialog").close(button.dataset.close);
  if (button?.matches("[data-copy]")) {
    const field = button.previousElementSibling;
    field.select();
    // The clipboard API is absent on plain HTTP, as on a home network.
    await (navigator.clipboard?.writeText(field.value) ?? document.execCommand("copy"));
    button.textContent = "Copied";
  }
});

// Not sooner, since the editor first looks for its post in the outbox.
for (const moment of ["DOMContentLoaded", "online"]) addEventListener(moment, async () => (await deliverAll()) && refresh());

toast(sessionStorage.toast ?? "");
sessionStorage.removeItem("toast");
