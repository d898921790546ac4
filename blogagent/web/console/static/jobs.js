// Follows running jobs. A page that knows of none asks nothing.

import { $, refresh } from "./page.js";

let outdated = false; // a job has begun or ended since the page was fetched

async function follow() {
  if (document.hidden) return;
  if ($("#under-way").dataset.jobs) {
    const html = await fetch("/admin/jobs/progress").then((r) => (r.ok ? r.text() : "")).catch(() => "");
    const fresh = new DOMParser().parseFromString(html, "text/html").getElementById("under-way");
    if (!fresh) return;
    outdated ||= fresh.dataset.jobs !== $("#under-way").dataset.jobs;
    for (const shown of document.querySelectorAll("main [data-job]")) {
      shown.replaceWith($(`[data-job="${shown.dataset.job}"]`, fresh)?.cloneNode(true) ?? shown);
    }
    if (!fresh.isEqualNode($("#under-way"))) $("#under-way").replaceWith(fresh);
  }
  const isAnswering = $("#stop")?.hidden === false; // refreshing would cut the stream off
  if (outdated && $("main [data-job]") && !isAnswering) {
    outdated = false;
    await refresh();
  }
}

(async function keepFollowing() {
  await follow();
  setTimeout(keepFollowing, 1500);
})();
