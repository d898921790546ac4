// The Markdown field: its toolbar, its shortcuts and the preview beside it.

import { $ } from "./page.js";
import { Refusal, post, unreachable } from "./server.js";

const text = $("#post").elements.content;
const preview = $("#preview");
const AROUND = { bold: ["**", "**"], italic: ["*", "*"], code: ["`", "`"], link: ["[", "](https://)"] };
const BEFORE_LINES = { heading: "## ", list: "- ", quote: "> " };
const SHORTCUTS = { b: "bold", i: "italic", k: "link" };
let previewed = "";
let previewing = false;

function setView(view) {
  $("#post").dataset.view = view;
  $("#toggle-preview").ariaPressed = String(view === "preview");
}

/** Replaces the selection. Only `execCommand` keeps the browser's undo history. */
function insert(words) {
  setView("write");
  text.focus();
  document.execCommand("insertText", false, words);
}

/** Replaces a stretch, and leaves the focus and the caret with whatever is being typed. */
export function replace(from, to, words) {
  const moved = [text.selectionStart, text.selectionEnd].map((at) => (at < to ? at : at + words.length - (to - from)));
  if (document.activeElement === text) {
    text.setSelectionRange(from, to);
    insert(words);
  } else {
    text.setRangeText(words, from, to);
    text.dispatchEvent(new Event("input", { bubbles: true }));
  }
  text.setSelectionRange(...moved);
}

/** Where the caret is now. `at` follows that place while the text around it is edited. */
export function bookmark() {
  let last = text.value;
  const place = { at: text.selectionEnd, remove: () => text.removeEventListener("input", follow) };
  function follow() {
    let edit = 0;
    while (edit < place.at && last[edit] === text.value[edit]) edit++;
    if (edit < place.at) place.at = Math.max(edit, place.at + text.value.length - last.length);
    last = text.value;
  }
  text.addEventListener("input", follow);
  return place;
}

function mark(name) {
  const { selectionStart: start, selectionEnd: end, value } = text;
  if (name in BEFORE_LINES) {
    const prefix = BEFORE_LINES[name];
    const from = value.slice(0, start).lastIndexOf("\n") + 1;
    const to = `${value}\n`.indexOf("\n", Math.max(start, end - 1));
    const lines = value.slice(from, to).split("\n");
    const marked = lines.every((line) => line.startsWith(prefix));
    text.setSelectionRange(from, to);
    return insert(lines.map((line) => (marked ? line.slice(prefix.length) : prefix + line)).join("\n"));
  }
  const chosen = value.slice(start, end).trimEnd();
  const [open, close] = name === "code" && chosen.includes("\n") ? ["```\n", "\n```"] : AROUND[name];
  text.setSelectionRange(start, start + chosen.length);
  insert(open + chosen + close);
  const after = start + open.length + chosen.length;
  if (name === "link" && chosen) text.setSelectionRange(after + 2, after + close.length - 1);
  else text.setSelectionRange(start + open.length, after);
}

function draw(html) {
  preview.innerHTML = html;
  for (const link of preview.querySelectorAll("a[href]:not([href^='#'])")) link.target = "_blank";
  const words = preview.textContent.match(/[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}]|\S+/gu)?.length ?? 0;
  $("#words").textContent = `${words.toLocaleString("en")} word${words === 1 ? "" : "s"}`;
}

/** One request at a time, each for the latest text. */
export async function showPreview() {
  if (previewing) return;
  previewing = true;
  while (previewed !== text.value) {
    previewed = text.value;
    try {
      const response = await post("/admin/preview", { content: previewed });
      draw(await response.text().catch(unreachable));
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      preview.textContent = `No preview. ${error.message}`;
    }
    await new Promise((resolve) => setTimeout(resolve, 200));
  }
  previewing = false;
}

export function watchWriting() {
  text.addEventListener("scroll", () => {
    preview.scrollTop = (text.scrollTop / (text.scrollHeight - text.clientHeight)) * (preview.scrollHeight - preview.clientHeight);
  });
  text.addEventListener("keydown", (event) => {
    if (!(event.ctrlKey || event.metaKey) || event.altKey || !(event.key in SHORTCUTS)) return;
    event.preventDefault();
    mark(SHORTCUTS[event.key]);
  });
  for (const button of document.querySelectorAll("[data-mark]")) button.addEventListener("click", () => mark(button.dataset.mark));
  $("#toggle-preview").addEventListener("click", () => setView($("#post").dataset.view === "write" ? "preview" : "write"));
}
