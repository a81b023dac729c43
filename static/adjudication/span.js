// Turns a selection in the text into the usage's new target, counted in code points.
import { $, marked } from "../label/text.js";

const box = $("select");
const letters = [...box.value];
let earlier = []; // The finished parts of a target with gaps.
let spans = [];

function select() {
  const before = box.value.slice(0, box.selectionStart);
  const chosen = box.value.slice(box.selectionStart, box.selectionEnd);
  if (!chosen.trim()) return;
  const start = [...before].length + chosen.length - chosen.trimStart().length;
  const end = start + [...chosen.trim()].length;
  spans = [...earlier.filter(([a, b]) => b <= start || a >= end), [start, end]].sort(([a], [b]) => a - b);
  const cuts = [0, ...spans.flat(), letters.length];
  $("preview").querySelector(".usage").replaceChildren(...marked(cuts.slice(1).map((cut, i) => letters.slice(cuts[i], cut).join(""))));
  $("target").value = spans.map((span) => span.join(":")).join(",");
  $("save").disabled = $("part").disabled = false;
}

// A read-only box would have no caret for selecting by keyboard.
box.onbeforeinput = (event) => event.preventDefault();
box.oninput = () => (box.value = box.defaultValue);
box.onselect = box.onselectionchange = select;
box.addEventListener("keydown", ({ key }) => (key === "Enter" ? $("save").click() : key === "Escape" && box.blur()));
$("part").onclick = () => ((earlier = spans), box.focus());
