// The box that ticks every comment on the page.

document.addEventListener("change", ({ target }) => {
  if (!target.matches("[data-tick-all]")) return;
  for (const box of document.querySelectorAll("input[form=bulk]")) box.checked = target.checked;
});
