// The labelling page: shows the session, and turns keys and clicks into answers.
import { Session } from "./session.js";

const SETTLE_MS = 150; // A second press this soon belongs to the previous item.
const $ = (id) => document.getElementById(id);
const settings = $("work").dataset;
const session = new Session(settings, render);
let revisited = null; // An answered item that the annotator went back to.
let shown = null;
let shownAt = 0;

function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

function render() {
  const item = revisited ?? session.ahead[0] ?? null;
  if (item !== shown) draw((shown = item));
  const status = session.status === "working" ? "loading" : session.status;
  for (const name of ["loading", "finished", "waiting", "closed"]) {
    $(`status-${name}`).hidden = Boolean(item) || name !== status;
  }
  for (const name of ["offline", "logged-out"]) $(name).hidden = session.trouble !== name;
  $("refused").hidden = !session.refusal;
  $("refused").lastElementChild.textContent = session.refusal;
  const unsent = session.outbox.all().length;
  $("unsent").hidden = !unsent || !(session.trouble || unsent > 2);
  $("unsent").lastElementChild.textContent = unsent;
  const total = session.answered + session.remaining;
  $("count").textContent = `${session.answered.toLocaleString()} / ${total.toLocaleString()}`;
  Object.assign($("progress"), { max: total || 1, value: session.answered });
  $("back").disabled = !session.answered;
  $("skip").disabled = $("write").disabled = !item;
}

function draw(item) {
  $("item").hidden = !item;
  if (!item) return;
  shownAt = performance.now();
  $("lemma").textContent = item.lemma;
  $("revisiting").hidden = !revisited;
  const usages = item.usages.map((segments) => {
    const parts = segments.map((text, i) => (i % 2 ? element("mark", {}, text) : text));
    return element("p", { className: "usage", dir: "auto", lang: settings.language }, ...parts);
  });
  $("usages").replaceChildren(element("div", { className: "usages" }, ...usages));
  $("options").replaceChildren(
    ...item.options.map(({ label, key, text, hint }) =>
      element(
        "button",
        { ariaPressed: label === item.label, onclick: (event) => event.detail < 2 && answer(label) },
        key && element("kbd", {}, key.toUpperCase()),
        element("span", {}, text, element("small", {}, hint)),
      ),
    ),
  );
  Object.assign($("comment"), { value: item.comment ?? "", hidden: !item.comment });
  scrollTo(0, 0);
}

function answer(label) {
  if (!shown || performance.now() - shownAt < SETTLE_MS) return;
  session.refusal = "";
  session.answer(shown, label, $("comment").value, (performance.now() - shownAt) / 1000);
  revisited = null;
  render();
}

async function back() {
  if (!session.past.length || revisited === session.past[0]) await session.readHistory();
  const place = revisited ? session.past.indexOf(revisited) : session.past.length;
  revisited = session.past[place - 1] ?? revisited;
  render();
}

function skip() {
  if (revisited) revisited = session.past[session.past.indexOf(revisited) + 1] ?? null;
  else if (shown) session.skip();
  render();
}

function write() {
  $("comment").hidden = false;
  $("comment").focus();
}

const COMMANDS = { b: back, arrowleft: back, s: skip, c: write };
Object.entries({ back, skip, write }).forEach(([id, command]) => ($(id).onclick = command));

addEventListener("keydown", (event) => {
  const key = event.key.toLowerCase();
  if (event.target === $("comment")) {
    if (["enter", "escape"].includes(key) && !event.isComposing) $("comment").blur();
  } else if (!(event.repeat || event.ctrlKey || event.metaKey || event.altKey)) {
    const option = shown?.options.find((option) => option.key === key);
    if (!option && !COMMANDS[key]) return;
    event.preventDefault();
    option ? answer(option.label) : COMMANDS[key]();
  }
});
addEventListener("online", () => session.sync());
session.sync();
