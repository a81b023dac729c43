// The server draws the graph. This fetches it, and adds choosing, hovering and zooming.
import { zoomable } from "./zoom.js";

const section = document.querySelector("#graph");
const [controls, stage, sheet, panel, preview, download] =
  [".controls", ".stage", ".sheet", ".panel", ".preview", ".download"].map((name) => section.querySelector(name));
const REACH = 22;
let places = new Map(), previews = null, chosen = null, held = null;

// Gives the answer's elements, or null if it failed or a later request has overtaken it.
function fetcher() {
  let newest = 0;
  return async (url) => {
    const mine = ++newest;
    const response = await fetch(url).catch(() => null);
    const text = response?.ok && !response.redirected ? await response.text() : null;
    if (mine !== newest) return null;
    if (text === null) panel.textContent = section.dataset.failed;
    return text && Object.assign(document.createElement("template"), { innerHTML: text }).content;
  };
}
const [fetchGraph, fetchUsage] = [fetcher(), fetcher()];

async function draw() {
  if (!controls.checkValidity()) return;
  download.search = new URLSearchParams(new FormData(controls));
  const parts = await fetchGraph(section.dataset.url + download.search);
  if (!parts) return;
  previews = JSON.parse(parts.querySelector("script").textContent);
  section.querySelector(".key").replaceWith(parts.querySelector(".key"));
  sheet.replaceChildren(parts.querySelector(".picture"), parts.querySelector(".overlay"));
  const nodes = [...sheet.querySelectorAll("[data-usage]")];
  places = new Map(nodes.map(({ dataset }) => [dataset.usage, dataset.at.split(" ").map(Number)]));
  highlight();
}

function ring(name, usage) {
  const circle = sheet.querySelector(`.ring.${name}`), place = places.get(usage);
  if (!circle) return;
  circle.setAttribute("r", place ? Number(sheet.firstChild.dataset.size) * 1.4 + 3 : 0);
  if (place) circle.setAttribute("transform", `translate(${place})`);
}

function highlight() {
  sheet.classList.toggle("chosen", places.has(chosen));
  sheet.querySelectorAll(".links").forEach((path, index) => {
    const rows = panel.querySelectorAll(`[data-kind=${["related", "unrelated", "conflict"][index]}]`);
    const ends = places.has(chosen) ? [...rows].map((row) => places.get(row.dataset.other)).filter(Boolean) : [];
    path.setAttribute("d", ends.map((end) => `M${places.get(chosen)}L${end}`).join(""));
  });
  ring("chosen", chosen);
  ring("held", held);
}

async function choose(usage) {
  chosen = usage;
  ring("chosen", usage);
  const parts = await fetchUsage(`${section.dataset.url}${usage}/${held ? `?held=${held}` : ""}`);
  if (!parts) return;
  panel.replaceChildren(parts);
  panel.scrollTop = 0;
  if (held) panel.scrollTop = Math.max(0, panel.querySelector(".held")?.offsetTop - panel.offsetTop - panel.clientHeight / 2) || 0;
  highlight();
}

// The usage with the lowest finite `cost(dx, dy)`, seen from a place.
function best([x, y], cost) {
  let found = null, least = Infinity;
  for (const [usage, place] of places) {
    const value = cost(place[0] - x, place[1] - y);
    if (value < least) [found, least] = [usage, value];
  }
  return found;
}

function under({ clientX, clientY }) {
  if (!places.size) return null;
  const picture = sheet.firstChild, box = picture.getBoundingClientRect();
  const scale = box.width / picture.viewBox.baseVal.width;
  const cost = (dx, dy) => (Math.hypot(dx, dy) * scale < REACH ? Math.hypot(dx, dy) : Infinity);
  return best([(clientX - box.left) / scale, (clientY - box.top) / scale], cost);
}

function hover(usage) {
  stage.classList.toggle("near", Boolean(usage));
  ring("hovered", usage);
  const [before, target, after] = previews?.[usage] ?? [];
  const mark = Object.assign(document.createElement("mark"), { textContent: target });
  preview.replaceChildren(...(after === undefined ? [] : [before.replace(/^.+(.{40})$/su, "…$1"), mark, after]));
}

function pick(usage) {
  if (usage) return choose(usage);
  chosen = held = null;
  highlight();
}

const zoom = zoomable(stage, sheet, (event) => pick(under(event)));
const ARROWS = { ArrowRight: [1, 0], ArrowLeft: [-1, 0], ArrowDown: [0, 1], ArrowUp: [0, -1] };
const ZOOMS = { "+": 1.6, "=": 1.6, "-": 0.625 };

stage.addEventListener("pointermove", (event) => event.buttons || hover(under(event)));
stage.addEventListener("pointerleave", () => hover(null));
stage.addEventListener("keydown", (event) => {
  if (event.ctrlKey || event.metaKey || event.altKey) return;
  if (event.key in ARROWS) {
    const [x, y] = ARROWS[event.key];
    const ahead = (dx, dy) => (dx * x + dy * y > 0 ? dx * x + dy * y + 2 * Math.abs(dx * y - dy * x) : Infinity);
    const next = places.has(chosen) ? best(places.get(chosen), ahead) : places.keys().next().value;
    if (next) choose(next);
  } else if (event.key in ZOOMS) zoom(ZOOMS[event.key]);
  else if (event.key === "Escape") pick(null);
  else return;
  event.preventDefault();
});
panel.addEventListener("pointerover", ({ target }) => ring("hovered", target.closest("[data-other]")?.dataset.other));
controls.addEventListener("input", draw);
controls.addEventListener("submit", (event) => event.preventDefault());
document.addEventListener("click", (event) => {
  const control = event.target.closest("[data-show], [data-zoom], [data-hold]");
  if (!control || event.ctrlKey || event.metaKey) return;
  event.preventDefault();
  const { show, zoom: factor, hold } = control.dataset;
  if (factor) return zoom(Number(factor));
  if (hold) {
    held = chosen;
    control.replaceWith(hold);
    highlight();
    return stage.focus({ preventScroll: true });
  }
  choose(show);
  panel.focus({ preventScroll: true });
  if (!panel.contains(control)) section.scrollIntoView();
});

await draw();
const wanted = new URLSearchParams(location.search).get("usage");
if (places.has(wanted)) choose(wanted);
