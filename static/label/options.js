// The answer buttons, with ticking several senses and searching a long inventory.
import { $, element } from "./text.js";

const SEARCH_FROM = 12;

export const labelsOf = (item) => (item.label === undefined ? [] : [item.label, ...(item.also ?? [])]);

export function describe(item) {
  return labelsOf(item).map((label) => item.options.find((option) => option.label === label)?.text ?? "?").join(" + ");
}

export class Options {
  ticked = null; // While choosing several: their labels.
  #item;
  #drawn;

  constructor(onAnswer) {
    this.onAnswer = onAnswer;
    $("search").oninput = () => this.mark();
    $("search").onkeydown = (event) => {
      if (event.isComposing || event.repeat) return;
      if (event.key === "Enter") $("options").querySelector("button:not([hidden])")?.click();
      if (["Enter", "Escape"].includes(event.key)) this.#endSearch();
    };
    $("send").onclick = (event) => this.send(event);
  }

  show(item) {
    const { options } = (this.#item = item);
    this.ticked = item.also?.length ? new Set(labelsOf(item)) : null;
    $("several").hidden = !options.some((option) => option.combines);
    $("search").hidden = options.length < SEARCH_FROM;
    // The same buttons stay from item to item, and keep the focus.
    if (this.#drawn !== (this.#drawn = JSON.stringify(options))) {
      $("options").replaceChildren(...options.map((option) => this.#button(option)));
      $("item").className = options.map(({ key }) => key).join("") === "43210" ? "scale" : "list";
    }
    this.#endSearch();
  }

  mark() {
    const pressed = this.ticked ?? new Set(labelsOf(this.#item));
    const search = $("search").value.toLowerCase();
    this.#item.options.forEach(({ label, text, hint }, place) => {
      const hidden = !`${text} ${hint}`.toLowerCase().includes(search);
      Object.assign($("options").children[place], { ariaPressed: pressed.has(label), hidden });
    });
    $("several").ariaPressed = Boolean(this.ticked);
    Object.assign($("send"), { hidden: !this.ticked, disabled: !this.ticked?.size });
  }

  several() {
    this.ticked = this.ticked ? null : new Set();
    this.mark();
  }

  choose(option, click) {
    if (!this.ticked || !option.combines) return this.onAnswer(option, [], click);
    if (!this.ticked.delete(option.label)) this.ticked.add(option.label);
    this.mark();
  }

  send(click) {
    const [first, ...others] = this.#item.options.filter(({ label }) => this.ticked.has(label));
    this.onAnswer(first, others.map(({ label }) => label), click);
  }

  #endSearch() {
    $("search").value = "";
    $("search").blur();
    this.mark();
  }

  #button(option) {
    return element(
      "button",
      { onclick: (event) => this.choose(option, event) },
      option.key && element("kbd", {}, option.key.toUpperCase()),
      element("span", { dir: "auto" }, option.text, option.hint && element("small", {}, option.hint)),
    );
  }
}
