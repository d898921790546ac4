// Uploading an export: a dry run when it is chosen, and the import when the person says so.

import { $, complain, onDrop } from "./page.js";
import { Refusal, UNREACHABLE, csrf, lastEvent, refusal } from "./server.js";

const input = $("#drop input");
const report = $("#report");
let chosen;
let subscribers; // as it was for the dry run, so that the import does what that showed
let busy = false;

function fail(error) {
  report.innerHTML = '<p class="problem" role="alert"></p>';
  complain(error, report.firstChild);
}

// XMLHttpRequest, because fetch does not tell how far an upload has come.
function upload(file, dryRun) {
  if (busy || !file) return;
  if (file.size > input.dataset.most) return fail(new Refusal(`An import can be at most ${input.dataset.most / 2 ** 30} GB.`));
  chosen = file;
  if (dryRun) subscribers = $("#subscribers").checked;
  busy = true;
  report.innerHTML = $("#uploading").innerHTML;
  const request = new XMLHttpRequest();
  request.open("POST", `/admin/import?${new URLSearchParams({ name: file.name, dry_run: dryRun, subscribers })}`);
  request.setRequestHeader(...Object.entries(csrf)[0]);
  request.upload.onprogress = ({ loaded, total }) => ($("progress", report).value = loaded / (total || 1));
  request.onprogress = () => {
    const [html] = lastEvent(request.responseText);
    if (html && request.status === 200) report.innerHTML = html;
  };
  request.onloadend = () => {
    busy = false;
    input.value = "";
    request.onprogress();
    if ($("[data-finished]", report)) report.focus();
    else if (request.status >= 400) fail(refusal(request.status, request.responseText));
    else fail(new Refusal(dryRun ? UNREACHABLE : "The connection broke. The change log shows whether the import went through."));
  };
  request.send(file);
}

input.addEventListener("change", () => upload(input.files[0], true));
$("#subscribers").addEventListener("change", () => upload(chosen, true));
onDrop($("#drop"), ([file]) => upload(file, true));
report.addEventListener("click", ({ target }) => target.closest("[data-import]") && upload(chosen, false));
addEventListener("beforeunload", (event) => busy && event.preventDefault());
