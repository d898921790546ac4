// The editor's fields, read and written as the values that the server knows.

import { $, fitHeight } from "./page.js";

export const form = $("#post");
export const fields = form.elements;
const TEXTS = ["title", "slug", "content", "excerpt", "cover", "cover_alt", "published_at", "kind"];
const names = JSON.parse(form.dataset.names);
const coauthors = () => [...document.querySelectorAll("#coauthors li")].map((item) => Number(item.dataset.id));
const nameOf = (id) => names[id] ?? `User ${id}`;
// A tag may hold a comma, which is then written twice.
const splitTags = (text) => (text.match(/(?:[^,]|,,)+/g) ?? []).map((tag) => tag.replaceAll(",,", ",").trim());
const joinTags = (tags) => tags.map((tag) => tag.replaceAll(",", ",,")).join(", ");

export const same = (a, b) => a === b || (typeof a === "object" && JSON.stringify(a) === JSON.stringify(b));
export const isEmpty = (values) => !Object.keys(values).length;
export const differing = (values, from) => Object.fromEntries(Object.entries(values).filter(([name, value]) => !same(value, from[name])));
export const sameNames = (values, as) => Object.fromEntries(Object.keys(as).map((name) => [name, values[name]]));
export const announce = () => form.dispatchEvent(new Event("input", { bubbles: true }));

export function read() {
  return {
    ...Object.fromEntries(TEXTS.map((name) => [name, fields[name].value])),
    author_id: Number(fields.author_id.value),
    tags: splitTags(fields.tags.value).filter(Boolean),
    coauthor_ids: coauthors(),
  };
}

export function write(values) {
  for (const [name, value] of Object.entries(differing(values, read()))) {
    if (name === "coauthor_ids") $("#coauthors").replaceChildren(...value.map(coauthor));
    else setText(fields[name], name === "tags" ? joinTags(value) : value);
    if (name === "author_id") $("#author").value = nameOf(value);
  }
  fitHeight(fields.title);
}

function setText(field, text) {
  const { selectionStart, scrollTop } = field;
  field.value = text;
  if (field.type === "textarea") Object.assign(field, { selectionStart, selectionEnd: selectionStart, scrollTop });
}

function coauthor(id) {
  const item = $("#coauthor").content.firstElementChild.cloneNode(true);
  item.dataset.id = id;
  $("span", item).textContent = nameOf(id);
  $("button", item).ariaLabel = `Remove ${nameOf(id)}`;
  return item;
}

export const learnNames = (more) => Object.assign(names, more);

/** The first field that cannot be saved as it is, and why. */
export function firstFault() {
  if (!fields.title.value.trim()) return [fields.title, "The title cannot be empty."];
  if (fields.published_at.validity.badInput) return [fields.published_at, "The date needs both a day and a time. Fill in both, or neither."];
  const field = [...fields].find((one) => one.willValidate && !one.validity.valid);
  return field && [field, `${field.labels[0]?.textContent.trim() ?? field.ariaLabel}: ${field.validationMessage}`];
}

$("#details").addEventListener("picked", (event) => {
  const { value, label } = event.detail;
  if (event.target !== fields.tags) names[value] = label;
  if (event.target.id === "author") return;
  event.preventDefault();
  if (event.target === fields.tags) {
    const done = splitTags(`${fields.tags.value} `).slice(0, -1);
    fields.tags.value = `${joinTags([...new Set([...done, value])].filter(Boolean))}, `;
  } else {
    event.target.value = "";
    write({ coauthor_ids: [...new Set([...coauthors(), Number(value)])].sort((a, b) => a - b) });
  }
  announce();
});

$("#coauthors").addEventListener("click", ({ target }) => {
  if (!target.closest("button")) return;
  target.closest("li").remove();
  $("#add-coauthor").focus();
  announce();
});

fields.title.addEventListener("keydown", (event) => {
  if (event.key !== "Enter" || event.isComposing) return;
  event.preventDefault();
  fields.content.focus();
});
fields.title.addEventListener("input", () => write({ title: fields.title.value.replaceAll("\n", " ") }));
new ResizeObserver(() => requestAnimationFrame(() => fitHeight(fields.title))).observe(form);
