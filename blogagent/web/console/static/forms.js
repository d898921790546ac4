// What has been typed into a form: sending only that, and carrying it over to a newer page.

const isToggle = (field) => ["checkbox", "radio"].includes(field.type);
const current = (field) => (isToggle(field) ? field.checked : field.value);
const named = (form) => [...form.elements].filter((field) => field.name && field.type !== "hidden");

function original(field) {
  if (field.options) return ([...field.options].find((option) => option.defaultSelected) ?? field.options[0])?.value ?? "";
  return isToggle(field) ? field.defaultChecked : field.defaultValue;
}

export const edited = (form) => named(form).filter((field) => current(field) !== original(field));

/** The same form on another copy of the page. */
export function twinOf(form, root) {
  return [...root.querySelectorAll("form[method=post]")].find((other) => identity(other) === identity(form));
}

const identity = (form) => [form.getAttribute("action"), ...named(form).map((field) => field.name)].join();

/** A form with a version edits a row, and leaves out the fields that were not touched. */
export function valuesOf(form) {
  const changed = edited(form).map((field) => field.name);
  const untouched = form.elements.version ? named(form).filter((field) => !changed.includes(field.name)) : [];
  const absent = [...untouched, ...[...form.querySelectorAll("[data-optional]")].filter((field) => !field.value)];
  return Object.fromEntries([...new FormData(form)].filter(([name]) => !absent.some((field) => field.name === name)));
}

/** Types the form's edits into its newer twin. Gives the twin's fields that someone else has changed too. */
export function carryOver(form, twin) {
  const clashes = [];
  for (const field of edited(form)) {
    const next = named(twin)[named(form).indexOf(field)];
    if (![original(field), current(field)].includes(original(next))) clashes.push({ field: next, theirs: original(next) });
    next[isToggle(field) ? "checked" : "value"] = current(field);
  }
  return clashes;
}
