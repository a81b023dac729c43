// Saves a sheet's buttons without leaving the page. A step stays in the browser until it is saved.
const RETRY_MS = 3000;
const byId = (id) => document.getElementById(id);
const store = `presence:${byId("desk").dataset.user}:${location.pathname}`;
const unsent = () => JSON.parse(localStorage.getItem(store) ?? "[]");
const keep = (steps) => (steps.length ? localStorage.setItem(store, JSON.stringify(steps)) : localStorage.removeItem(store));
const withoutTokens = (part) => part.outerHTML.replaceAll(/name="csrfmiddlewaretoken" value="\w+"/g, "");
const shown = new Map([...document.querySelectorAll("[data-live]")].map((part) => [part.id, withoutTokens(part)]));
let sending = false;

// Only the parts that changed are replaced, so that a half-written note elsewhere stays.
function show(page) {
  const parts = page.querySelectorAll("[data-live]");
  if (page.querySelectorAll(".sense").length !== document.querySelectorAll(".sense").length) return location.reload();
  for (const part of parts) {
    const old = byId(part.id);
    if (!old || shown.get(part.id) === withoutTokens(part)) continue;
    shown.set(part.id, withoutTokens(part));
    const focused = [...old.querySelectorAll("button")].indexOf(document.activeElement);
    old.replaceWith(part);
    if (focused >= 0) (part.querySelectorAll("button")[focused] ?? part.querySelector("summary"))?.focus();
  }
}

async function post(step) {
  const token = document.querySelector("[name=csrfmiddlewaretoken]").value;
  const response = await fetch(location.href, { method: "POST", body: new URLSearchParams({ ...step, csrfmiddlewaretoken: token }) });
  const page = new DOMParser().parseFromString(await response.text(), "text/html");
  if (!page.getElementById("desk")) throw new Error(`Not saved: ${response.status}`);
  return page;
}

async function send() {
  if (sending) return;
  sending = true;
  try {
    for (let step; (step = unsent()[0]); ) {
      const page = await post(step);
      keep(unsent().filter(({ id }) => id !== step.id));
      byId("refusal").append(...page.getElementById("refusal").children);
      if (!unsent().length) show(page);
    }
    byId("unsent").hidden = true;
  } catch {
    byId("unsent").hidden = false;
    setTimeout(send, RETRY_MS);
  } finally {
    sending = false;
  }
}

function press(button, on) {
  button.ariaPressed = on;
  button.value = on ? "drop" : "collect";
}

document.addEventListener("submit", (event) => {
  const { target: form, submitter } = event;
  if (!("step" in form.dataset)) return;
  event.preventDefault();
  const { csrfmiddlewaretoken, ...step } = Object.fromEntries(new FormData(form, submitter));
  keep([...unsent(), { ...step, id: Math.random() }]);
  byId("refusal").replaceChildren();
  const picks = form.closest(".picks");
  if (picks) {
    for (const button of picks.querySelectorAll("button")) press(button, button === submitter && step.step === "collect");
    shown.delete(picks.id);
  }
  send();
});

// The second click of a double click would take back the first.
byId("desk").addEventListener("click", (event) => {
  if (event.detail > 1 && event.target.closest("[data-step] button")) event.preventDefault();
});

byId("usages").addEventListener("keydown", (event) => {
  if (event.ctrlKey || event.metaKey || event.altKey) return;
  const usage = event.target.closest("li");
  const turn = (way) => document.querySelector(`a[rel=${way}]`)?.click();
  const action = /^[1-9]$/.test(event.key)
    ? () => event.repeat || usage.querySelectorAll("button")[event.key - 1]?.click()
    : {
        ArrowDown: () => usage.nextElementSibling?.focus(),
        ArrowUp: () => usage.previousElementSibling?.focus(),
        ArrowRight: () => turn("next"),
        ArrowLeft: () => turn("prev"),
        "/": () => document.querySelector("[name=q]").select(),
      }[event.key];
  if (!action) return;
  event.preventDefault();
  action();
});

// On a phone the senses stand above the list, and a search or a new page should show the list.
byId("usages").firstElementChild.focus({ preventScroll: !location.search });
send();
