// The sheets that open over an item: history, flagging, and keys with display settings.
import { prefer, preferences } from "./keys.js";
import { describe } from "./options.js";
import { $, element, snippet } from "./text.js";

const HISTORY_STEP = 50;

export function open(name) {
  $(`${name}-sheet`).showModal();
}

export async function showHistory(session, revisit, count = HISTORY_STEP) {
  open("history");
  const row = (item) =>
    element("li", {}, element(
      "button",
      { onclick: () => ($("history-sheet").close(), revisit(item)) },
      element("strong", { dir: "auto" }, describe(item)),
      ...item.usages.map((segments) => element("span", { className: "usage", dir: "auto" }, ...snippet(segments))),
      item.comment && element("small", { dir: "auto" }, item.comment),
    ));
  if (session.past.length < count && session.hasOlder) await session.readOlder();
  $("answers").replaceChildren(...session.past.slice(0, count).map(row));
  $("answers").children[count - HISTORY_STEP]?.firstChild.focus();
  $("older").hidden = session.past.length <= count && !session.hasOlder;
  $("older").onclick = () => showHistory(session, revisit, count + HISTORY_STEP);
}

export function showFlags(item, flag) {
  let key = 0;
  const choices = item.usages.map((segments, side) => {
    const reasons = $("reasons").content.cloneNode(true);
    for (const button of reasons.querySelectorAll("button")) {
      button.firstElementChild.textContent = button.dataset.key = ++key;
      button.onclick = () => ($("flag-sheet").close(), flag(side, button.value, $("flag-comment").value));
    }
    return element("div", {}, element("p", { className: "usage", dir: "auto" }, ...snippet(segments, 70)), reasons);
  });
  $("flag-choices").replaceChildren(...choices);
  $("flag-comment").value = "";
  open("flag");
}

export function resize(step) {
  prefer({ size: Math.min(2.4, Math.max(0.9, preferences.size + step * 0.1)) });
  document.body.style.setProperty("--size", `${preferences.size}rem`);
}

resize(0);
$("smaller").onclick = () => resize(-1);
$("larger").onclick = () => resize(1);
for (const name of ["keys", "fold"]) {
  Object.assign($(`prefer-${name}`), { checked: preferences[name], onchange: ({ target }) => prefer({ [name]: target.checked }) });
}
for (const sheet of document.querySelectorAll("dialog")) {
  sheet.addEventListener("click", ({ target }) => (target === sheet || target.matches(".close")) && sheet.close());
}
$("answers").onkeydown = (event) => {
  const sibling = { ArrowDown: "nextSibling", ArrowUp: "previousSibling" }[event.key];
  if (!sibling) return;
  event.preventDefault();
  event.target.parentNode[sibling]?.firstChild.focus();
};
