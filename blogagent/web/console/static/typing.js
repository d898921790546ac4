// What this tab has typed that the post does not hold, and keeping that as a working copy.
//
// A tab writes only to a copy of its own. If it opens with another's text, its copy replaces that one,
// unless the other tab has typed on.

import { differing, fields, form, isEmpty, read, same, sameNames, write } from "./fields.js";
import { deliver, hold, lastHeld, release, waiting } from "./outbox.js";
import { $, complain } from "./page.js";
import { Refusal, randomId } from "./server.js";

const PAUSE = 1000; // milliseconds from a keystroke to its autosave
const RETRY = 5000;
const own = { id: randomId(), origin: randomId(), serial: 0, replaces: null };
let post = JSON.parse(form.dataset.post); // the newest that this tab knows of
let base = post.stored; // what each field held before it was typed in
let version = post.version; // the newest whose text was seen here
let noted = { typed: {}, base: {} };
let arrived = 0; // the serial that the server has
let state = "";
let timer;

function typed() {
  const values = differing(read(), base);
  if (fields.published_at.validity.badInput) delete values.published_at; // half a date reads as none
  return values;
}

/** With `also`, those fields are included even if they are back to what they were. */
export function workingCopy(also = {}) {
  const values = { ...sameNames(read(), also), ...typed() };
  return { ...own, post_id: post.id, version, kind: fields.kind.value, typed: values, base: sameNames(base, values) };
}

function show(words = state) {
  state = words;
  const isClean = isEmpty(typed());
  $("#state").textContent = isClean ? (post.id ? "Saved" : "") : state;
  if (isClean) $("#restored").hidden = true;
  for (const offer of document.querySelectorAll("[data-copy-id]")) offer.hidden = [own.id, own.replaces?.id].includes(offer.dataset.copyId);
  const address = new URL(post.id ? `/admin/posts/${post.id}` : location.href, location.href);
  if (isClean) address.searchParams.delete("copy");
  else address.searchParams.set("copy", own.serial ? own.id : own.replaces.id);
  if (address.href !== location.href) history.replaceState(null, "", address);
}

export function note() {
  const { typed, base } = workingCopy();
  if (same(typed, noted.typed) && same(base, noted.base)) return show();
  noted = { typed, base };
  own.serial++;
  hold(workingCopy());
  timer ??= setTimeout(autosave, PAUSE);
  show("Autosaving…");
}

export async function autosave() {
  if (!timer) return;
  clearTimeout(timer);
  timer = null;
  const copy = workingCopy();
  try {
    await deliver(copy);
    arrived = copy.serial;
    if (copy.serial === own.serial) show(post.id ? "Autosaved, not yet in the post" : "Autosaved");
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    const isHeld = hold(workingCopy());
    show(isHeld ? "Kept in this browser only" : "Not kept: leave this tab open");
    if (error.isFinal) complain(error, $(".editor [data-problem]"));
    else timer ??= setTimeout(autosave, RETRY);
  }
}

/** Shows a newer post, except in the fields that were typed in since they held `before`. */
function absorb(newer, before) {
  const kept = differing(differing(read(), before), newer.stored);
  post = newer;
  base = { ...newer.stored, ...sameNames(before, kept) };
  if (isEmpty(differing(base, newer.stored))) version = newer.version;
  write({ ...newer.stored, ...kept });
}

/** The post has been changed from outside the editor, as by an undo. */
export function catchUp(newer) {
  if (newer.version > post.version) absorb(newer, base);
  note();
}

/** The server has saved `copy`, which was taken when the fields held `sent`. Typing may have gone on since. */
export function markSaved(copy, sent, newer) {
  absorb(newer, sent);
  arrived = copy.serial;
  release(copy);
  if (copy.serial === own.serial) {
    noted = { typed: {}, base: {} };
    clearTimeout(timer);
    timer = null;
  }
  $("#restored").hidden = true;
  note();
}

export function discard() {
  absorb(post, read());
  note();
  return autosave();
}

/** The copy that the address names, or else this post's newest that no open tab is working on. */
async function copyToResume() {
  const named = new URLSearchParams(location.search).get("copy");
  const local = [...waiting(), lastHeld()?.id === named && lastHeld()].filter(Boolean);
  const latest = new Map();
  for (const copy of [...JSON.parse(form.dataset.copies), ...local]) {
    if (copy.serial > (latest.get(copy.id)?.serial ?? -1)) latest.set(copy.id, copy);
  }
  if (named) return [post.id, null].includes(latest.get(named)?.post_id) ? latest.get(named) : null;
  const open = (await navigator.locks?.query())?.held.map((lock) => lock.name) ?? [];
  const passed = [...open, ...local.map((copy) => copy.replaces?.id)];
  return [...latest.values()]
    .filter((copy) => post.id && copy.post_id === post.id && !copy.set_aside && !isEmpty(copy.typed) && !passed.includes(copy.id))
    .sort((a, b) => new Date(b.updated_at) - new Date(a.updated_at))[0];
}

export async function resume() {
  navigator.locks?.request(own.id, () => new Promise(() => {})); // absent on plain HTTP
  const copy = await copyToResume();
  if (copy && !isEmpty(copy.typed) && isEmpty(typed())) {
    Object.assign(own, { origin: copy.origin, replaces: { id: copy.id, serial: copy.serial } });
    version = copy.version;
    write(copy.typed);
    absorb(post, { ...base, ...copy.base });
    noted = sameNames(workingCopy(), noted);
    state = "Autosaved";
    $("#restored").hidden = false;
  }
  note();
}

addEventListener("online", autosave);
document.addEventListener("visibilitychange", autosave);
addEventListener("beforeunload", (event) => arrived < own.serial && !hold(workingCopy()) && event.preventDefault());
