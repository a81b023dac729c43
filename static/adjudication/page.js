// Keys on the adjudication pages: each does what the element with that `data-key` does.
import { onKey } from "../label/keys.js";

const choices = [...document.querySelectorAll("input[name=labels]")];
const several = document.getElementById("several");

onKey((key) => {
  if (key === "enter" && choices.some((choice) => choice.checked)) return () => choices[0].form.requestSubmit();
  const target = document.querySelector(`[data-key="${CSS.escape(key)}"]`);
  return target && (() => (target.focus(), target.click()));
});

// Senses become tick boxes, and the answers that cannot be combined with them step aside.
if (several) {
  several.onchange = () => {
    for (const choice of choices) {
      const combines = "combines" in choice.dataset;
      choice.disabled = several.checked && !combines;
      Object.assign(choice, { type: several.checked && combines ? "checkbox" : "radio", required: !several.checked });
      choice.checked &&= !choice.disabled;
    }
  };
}

document.getElementById("id_reason")?.addEventListener("keydown", ({ key, target }) => key === "Escape" && target.blur());
