import { reloadWhen } from "./poll.js";

// A page that is in use is left alone, or it would keep reloading while annotators work.
let untouched = true;
for (const event of ["pointerdown", "keydown", "scroll"]) {
  addEventListener(event, () => (untouched = false), { once: true });
}
const notice = document.querySelector("[data-gold]");
reloadWhen(notice.dataset.gold, (gold) => untouched && !gold.stale_words);
