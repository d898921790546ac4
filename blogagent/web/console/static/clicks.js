// The second click of a double click does nothing, since another button may be under the pointer by then.

const SOON = 500; // milliseconds
const NEAR = 10; // pixels
const ACTS = "button:not([type=button]), [data-close], [data-discard]";
let last;

const meaning = (button) => `${button?.form?.getAttribute("action")} ${button?.textContent}`;

/** A touch screen does not always count clicks. There it is one that lands, soon after, on a button that has slid in. */
function isSecond(click, button) {
  const isNear = last && Math.hypot(click.clientX - last.x, click.clientY - last.y) < NEAR;
  return click.detail > 1 || (isNear && click.timeStamp - last.at < SOON && meaning(button) !== last.meaning);
}

function guard(click) {
  if (!click.detail) return; // made by the keyboard
  const acts = click.target.closest(ACTS);
  if (isSecond(click, acts) && (acts || (last && click.target.closest("a, button")))) {
    click.preventDefault();
    click.stopPropagation();
  } else last = acts && { x: click.clientX, y: click.clientY, at: click.timeStamp, meaning: meaning(acts) };
}

document.addEventListener("click", guard, { capture: true });
document.addEventListener("input", () => (last = null));
