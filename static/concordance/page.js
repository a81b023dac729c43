// Ticking ranges of lines, and labelling them with a key.
const form = document.getElementById("lines");
const boxes = [...form.querySelectorAll("[name=items]")];
const buttons = [...form.querySelectorAll("[name=label]")];
const all = document.getElementById("all");
let anchor = null; // The box last clicked, where a range starts.
let strokes = ""; // The first stroke of a key that has two.

function count() {
  if (!all) return;
  const ticked = boxes.filter((box) => box.checked).length;
  document.getElementById("ticked").textContent = ticked;
  all.checked = ticked === boxes.length;
  for (const button of buttons) button.disabled = !ticked;
}

function tick(some, checked) {
  for (const box of some) box.checked = checked;
  count();
}

all?.addEventListener("change", () => tick(boxes, all.checked));
boxes.forEach((box, place) =>
  box.addEventListener("click", (event) => {
    const from = event.shiftKey ? (anchor ?? place) : place;
    tick(boxes.slice(Math.min(from, place), Math.max(from, place) + 1), box.checked);
    anchor = place;
  }),
);

addEventListener("keydown", (event) => {
  if (event.target.closest(".filters") || event.altKey) return;
  const key = event.key.toLowerCase();
  const step = { arrowdown: 1, arrowup: -1 }[key];
  if (step && boxes.includes(event.target)) {
    event.preventDefault();
    boxes[boxes.indexOf(event.target) + step]?.focus();
  } else if (event.repeat) {
    return;
  } else if (event.ctrlKey || event.metaKey) {
    if (key === "z" && !event.shiftKey) document.getElementById("undo")?.click();
  } else {
    const typed = strokes + key;
    const matching = buttons.filter((button) => button.dataset.key.startsWith(typed));
    strokes = matching.length && matching[0].dataset.key !== typed ? typed : "";
    if (!strokes) matching[0]?.click();
  }
});
addEventListener("pageshow", count);
count();
