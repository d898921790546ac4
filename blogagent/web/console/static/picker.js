// Menus that search the server as one types. `ui.picker` renders one.

import { $ } from "./page.js";
import { get } from "./server.js";

const boxOf = (target) => target.closest?.(".picker [role=combobox]");
const listOf = (box) => $("[role=listbox]", box.parentElement);
const valueOf = (box) => $("[type=hidden]", box.parentElement);
const optionsOf = (box) => [...listOf(box).querySelectorAll("[data-value]")];
const activeOf = (box) => $("[aria-selected=true]", listOf(box));
const isFree = (box) => "commas" in box.dataset; // any text will do, and the menu completes its last part
const awaited = new WeakMap(); // by box, the matches that its menu has yet to show

function close(box) {
  awaited.delete(box);
  listOf(box).hidden = true;
  listOf(box).replaceChildren();
  box.ariaExpanded = "false";
  box.removeAttribute("aria-activedescendant");
}

function activate(box, option) {
  if (!option) return;
  activeOf(box)?.removeAttribute("id");
  for (const other of optionsOf(box)) other.ariaSelected = String(other === option);
  box.setAttribute("aria-activedescendant", (option.id = "active-option"));
  option.scrollIntoView({ block: "nearest" });
}

/** The options for what was typed, and among them the one that Enter would choose, if any. */
async function matches(box, typed) {
  const q = (isFree(box) ? typed.split(",").at(-1) : typed).trim().slice(0, 200);
  const html = await get(`${box.dataset.menu}?${new URLSearchParams({ q })}`);
  const list = document.createElement("ul");
  list.innerHTML = html ?? '<li role="option" aria-disabled="true">The server could not be reached</li>';
  const first = $("[data-value]", list);
  return { options: isFree(box) && !first ? [] : [...list.children], best: q && !isFree(box) ? first : null };
}

async function search(box, typed) {
  const asked = matches(box, typed);
  awaited.set(box, asked);
  const { options, best } = await asked;
  if (awaited.get(box) !== asked) return;
  awaited.delete(box);
  if (!options.length) return close(box);
  listOf(box).replaceChildren(...options);
  listOf(box).hidden = false;
  box.ariaExpanded = "true";
  activate(box, best);
}

/** A listener to `picked` may take the choice for itself by cancelling the event. */
function pick(box, { value, label }) {
  close(box);
  box.setCustomValidity("");
  if (!box.dispatchEvent(new CustomEvent("picked", { bubbles: true, cancelable: true, detail: { value, label } }))) return;
  box.value = label;
  valueOf(box).value = value;
  valueOf(box).dispatchEvent(new Event("input", { bubbles: true }));
  if (box.closest(".filters")) box.form.requestSubmit();
}

function typedIn(box) {
  if (!isFree(box)) box.setCustomValidity(box.value || box.required ? "Choose one from the menu." : "");
  if (!box.value && !box.required && valueOf(box)) valueOf(box).value = "";
  if (box === document.activeElement) search(box, box.value);
}

document.addEventListener("input", ({ target }) => boxOf(target) && typedIn(target));
for (const box of document.querySelectorAll(".picker [role=combobox]")) {
  if (box.value !== box.defaultValue) typedIn(box); // before this script had loaded
}

document.addEventListener("click", ({ target }) => {
  const box = boxOf(target);
  if (!box || box.ariaExpanded === "true") return;
  if (!isFree(box)) box.select();
  search(box, isFree(box) ? box.value : "");
});

document.addEventListener("mousedown", (event) => event.target.closest(".picker [role=listbox]") && event.preventDefault()); // keeps the focus
document.addEventListener("click", ({ target }) => {
  const option = target.closest(".picker [data-value]");
  if (option) pick($("[role=combobox]", option.closest(".picker")), option.dataset);
});

document.addEventListener("focusout", ({ target }) => boxOf(target) && close(target));
document.addEventListener("change", ({ target }) => boxOf(target) && !target.value && target.closest(".filters")?.requestSubmit());

document.addEventListener("keydown", async (event) => {
  const box = boxOf(event.target);
  if (!box || event.isComposing) return;
  const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
  if (step) {
    event.preventDefault();
    if (listOf(box).hidden) await search(box, box.validity.valid && !isFree(box) ? "" : box.value);
    const options = optionsOf(box);
    const at = options.indexOf(activeOf(box));
    activate(box, options.at(at < 0 ? Math.min(step, 0) : (at + step) % options.length));
  } else if (event.key === "Enter" && (activeOf(box) || !box.validity.valid)) {
    event.preventDefault();
    // The choice stands if one moves on before the matches come, but not if one types on.
    const typed = box.value;
    const option = awaited.has(box) ? (await awaited.get(box)).best : activeOf(box);
    if (option && box.value === typed) pick(box, option.dataset);
  } else if (event.key === "Escape" && !listOf(box).hidden) {
    event.preventDefault();
    close(box);
  }
});
