// The rows of a preview that were unticked. The browser keeps them, so they hold across its pages and tabs.

import { $ } from "./page.js";

const key = `unticked ${$("[data-ticks]").dataset.ticks}`;
const unticked = () => new Set(localStorage[key]?.split(" "));

function show() {
  const form = $("form[data-skips]");
  if (!form) return localStorage.removeItem(key); // it has been decided
  const out = unticked();
  for (const box of document.querySelectorAll("[data-row]")) box.checked = !out.has(box.dataset.row);
  form.elements.skip.value = [...out].join(" ");
  $("[data-count]", form).textContent = out.size ? `Approve all but ${out.size}` : "Approve all";
}

function tick(boxes, on) {
  const out = unticked();
  for (const box of boxes) out[on ? "delete" : "add"](box.dataset.row);
  if (out.size) localStorage[key] = [...out].join(" ");
  else localStorage.removeItem(key);
  show();
}

document.addEventListener("change", ({ target }) => target.matches("[data-row]") && tick([target], target.checked));
document.addEventListener("click", ({ target }) => {
  if (target.matches("[data-tick]")) tick(document.querySelectorAll("[data-row]"), target.dataset.tick === "on");
});
document.addEventListener("refreshed", show);
for (const moment of ["storage", "pageshow"]) addEventListener(moment, show);
tick(document.querySelectorAll("[data-row]:not(:checked)"), false); // before this script had loaded
