// The study form: shows only what the chosen task and design need, and what they will cost.
const form = document.getElementById("study");
const effort = document.getElementById("effort");
const designs = [...form.querySelectorAll("[name=design]")];
let timer;
let asking;

function adapt() {
  const suits = (design) => design.dataset.tasks.split(" ").includes(form.elements.task.value);
  for (const design of designs) design.closest("div").hidden = !suits(design);
  const chosen = designs.find((design) => design.checked && suits(design)) ?? designs.find(suits);
  chosen.checked = true;
  for (const name of ["size", "file"]) {
    form.elements[name].closest("div").hidden = chosen.dataset.needs !== name;
  }
}

async function estimate() {
  asking?.abort();
  asking = new AbortController();
  const request = { method: "POST", body: new FormData(form), signal: asking.signal };
  try {
    const response = await fetch(effort.dataset.url + location.search, request);
    effort.innerHTML = response.ok && !response.redirected ? await response.text() : "";
  } catch (error) {
    if (error.name !== "AbortError") effort.replaceChildren();
  }
}

form.addEventListener("input", ({ target }) => {
  if (["text", "textarea"].includes(target.type)) return;
  adapt();
  clearTimeout(timer);
  timer = setTimeout(estimate, 250);
});
// The browser cannot point at a wrong field while its group is folded away.
form.addEventListener("invalid", ({ target }) => target.closest("details")?.toggleAttribute("open", true), true);
adapt();
estimate();
