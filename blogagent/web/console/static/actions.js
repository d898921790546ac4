// Sends every form that posts as JSON and carries out the answer, so that a refusal costs no typing.

import { $, ask, complain, confirmed, post, refresh, toast } from "./page.js";

async function submit(form, button) {
  if (form.ariaBusy === "true") return;
  if (form.dataset.confirm && !(await confirmed(form.dataset.confirm, button.textContent))) return;
  const fields = [...new FormData(form)].filter(([name, value]) => value || !("optional" in form.elements[name].dataset));
  const slot = $("[data-problem]", form);
  form.ariaBusy = "true";
  try {
    const outcome = await (await post(form.getAttribute("action"), Object.fromEntries(fields))).json();
    if (outcome.location) {
      sessionStorage.toast = outcome.toast ?? "";
      return location.assign(outcome.location);
    }
    form.closest("dialog")?.close();
    await refresh();
    toast(outcome.toast ?? "");
    if (outcome.dialog) ask($("#dialog"), outcome.dialog);
  } catch (error) {
    if (!slot) {
      form.closest("dialog")?.close();
      await refresh(); // most such refusals mean that the page is out of date
    }
    complain(error, slot);
  } finally {
    form.ariaBusy = null;
  }
}

document.addEventListener("submit", (event) => {
  if (event.defaultPrevented || event.target.getAttribute("method") !== "post") return;
  event.preventDefault();
  submit(event.target, event.submitter);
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

toast(sessionStorage.toast ?? "");
sessionStorage.removeItem("toast");
