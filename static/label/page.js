// The labelling page: shows the session, and turns keys and clicks into answers.
import { open, resize, showFlags, showHistory } from "./dialogs.js";
import { onKey, preferences } from "./keys.js";
import { describe, Options } from "./options.js";
import { Session } from "./session.js";
import { $, element, folded } from "./text.js";

// A second press or tap this soon belongs to the previous item.
const SETTLE_MS = { key: 150, click: 400 };
const settings = $("work").dataset;
const session = new Session(settings, render);
const options = new Options(answer);
let revisited = null; // An answered item that the annotator went back to.
let goingBack = false; // While older answers load, a key must not answer the item still on screen.
let asked = null; // The option that waits for its comment.
let shown = null;
let shownAt = 0;
let hiddenAt = 0;
let movedAt = -Infinity;

function render() {
  const item = revisited ?? session.ahead[0] ?? null;
  if (item !== shown) draw(item);
  else if (item) options.mark();
  const { trouble, refusal, unsent, answered, turn, past } = session;
  const message = !item && !unsent && turn.message;
  $("loading").hidden = Boolean(item || message || trouble);
  $("message").hidden = !message;
  if (message) {
    const [title, text, link] = $("message").children;
    [title.textContent, text.textContent] = [message.title, message.text];
    Object.assign(link, { hidden: !message.link, href: message.link, textContent: message.link_text });
  }
  for (const name of ["offline", "logged-out"]) $(name).hidden = trouble !== name;
  $("refused").hidden = !refusal;
  $("refused").lastElementChild.textContent = refusal;
  $("unsent").hidden = !unsent || !(trouble || unsent > 2);
  $("unsent").lastElementChild.textContent = unsent;
  const total = turn.answered + turn.remaining;
  $("count").textContent = `${answered.toLocaleString()} / ${total.toLocaleString()}`;
  Object.assign($("progress"), { max: total || 1, value: answered });
  $("revisiting").hidden = item?.label === undefined;
  $("last").hidden = !past.length || Boolean(revisited);
  $("last").lastElementChild.textContent = past.length ? describe(past[0]) : "";
  $("back").disabled = $("history").disabled = !answered && !past.length;
  for (const id of ["skip", "write", "flag"]) $(id).disabled = !item;
}

function draw(item) {
  if (shown && shown.label === undefined) shown.comment = $("comment").value;
  $("new-word").hidden = !shown || shown.lemma === item?.lemma || Boolean(revisited);
  shown = item;
  $("item").hidden = !item;
  if (!item) return;
  shownAt = performance.now();
  $("lemma").textContent = item.lemma;
  const fold = (text) => element("span", { className: "fold" }, element("span", {}, text));
  const usages = item.usages.map((segments, side) =>
    element("p", { className: "usage", dir: "auto", lang: settings.language }, ...folded(segments, item.folds[side], fold)),
  );
  $("usages").replaceChildren(...usages, ...(item.gloss ? [element("p", { className: "usage gloss", dir: "auto" }, item.gloss)] : []));
  $("unfold").hidden = !item.folds.flat().some(Boolean);
  unfold(!preferences.fold);
  $("flagged").hidden = !item.flagged;
  options.show(item);
  ask(null);
  Object.assign($("comment"), { value: item.comment ?? "", hidden: !item.comment });
  scrollTo(0, 0);
}

function settled(click) {
  const wait = click?.detail ? SETTLE_MS.click : SETTLE_MS.key;
  return shown && !goingBack && !(click?.detail > 1) && performance.now() - movedAt > wait;
}

function moved() {
  movedAt = performance.now();
  render();
}

function answer(option, also, click) {
  if (!settled(click)) return;
  const comment = $("comment").value.trim();
  if (option.asks && !comment) return ask(option), write();
  session.refusal = "";
  session.answer(shown, { label: option.label, also, comment }, (performance.now() - shownAt) / 1000);
  revisited = null;
  moved();
}

function ask(option) {
  asked = option;
  $("comment").placeholder = option?.asks ?? $("comment").dataset.placeholder;
}

function revisit(item) {
  revisited = item;
  render();
}

async function back() {
  if (goingBack) return;
  const earlier = () => session.past[session.past.indexOf(revisited) + 1];
  if (!earlier() && session.hasOlder) {
    goingBack = true;
    await session.readOlder();
    goingBack = false;
    movedAt = performance.now();
  }
  revisit(earlier() ?? revisited);
}

function skip(click) {
  if (revisited) return revisit(session.past[session.past.indexOf(revisited) - 1] ?? null);
  if (!settled(click)) return;
  session.skip(shown);
  moved();
}

function write() {
  $("comment").hidden = false;
  $("comment").focus();
}

function unfold(whole = $("unfold").ariaExpanded !== "true") {
  $("unfold").ariaExpanded = whole;
  $("usages").classList.toggle("folded", !whole);
}

function flag() {
  const item = shown;
  showFlags(item, (side, reason, comment) => {
    session.flag(item, side, reason, comment);
    item.flagged = true;
    $("flagged").hidden = !shown?.flagged;
    moved();
  });
}

const BUTTONS = {
  back, skip, write, flag,
  unfold: () => unfold(),
  several: () => options.several(),
  history: () => showHistory(session, revisit),
  guidelines: () => open("guidelines"),
  keys: () => open("keys"),
};
for (const [id, action] of Object.entries(BUTTONS)) $(id).onclick = action;

// A key does what its button does, and nothing while that is hidden or disabled.
const KEYS = { b: "back", arrowleft: "back", s: "skip", c: "write", f: "flag", e: "unfold", m: "several", h: "history", g: "guidelines", "?": "keys", enter: "send", "/": "search" };

onKey((key) => {
  if (["+", "=", "-"].includes(key)) return () => resize(key === "-" ? -1 : 1);
  const sheet = document.querySelector("dialog[open]");
  if (sheet?.id === `${KEYS[key]}-sheet`) return () => sheet.close();
  if (sheet) return /^\d$/.test(key) && (() => sheet.querySelector(`[data-key="${key}"]`)?.click());
  const option = shown?.options.find((option) => option.key === key);
  if (option) return () => options.choose(option);
  if (revisited && key === "escape") return () => revisit(null);
  const target = $(KEYS[revisited && key === "arrowright" ? "s" : key]);
  return target?.checkVisibility() && (() => (key === "/" ? target.focus() : target.click()));
});

$("comment").onkeydown = (event) => {
  if (event.isComposing || !["Enter", "Escape"].includes(event.key)) return;
  event.preventDefault();
  $("comment").blur();
  if (event.key === "Enter" && asked && $("comment").value.trim()) answer(asked, []);
};
$("usages").addEventListener("click", ({ target }) => target.matches(".fold") && unfold(true));
// A clicked button gives up the focus, or Space would press it again on the next item.
addEventListener("click", ({ detail, target }) => detail && target.closest("#work button")?.blur(), true);
addEventListener("online", () => session.sync());
addEventListener("beforeunload", (event) => session.unsent && session.trouble !== "logged-out" && event.preventDefault());
// Time in another window is not time on the item, and the leases may have run out meanwhile.
document.addEventListener("visibilitychange", () => {
  if (document.hidden) return (hiddenAt = performance.now());
  shownAt += performance.now() - Math.max(hiddenAt, shownAt);
  session.sync();
});
session.sync();
