// The annotator's items and answers, kept in step with the server in the background.
import { Outbox } from "./outbox.js";

const BATCH = 50;
const RETRY_MS = 2000;
const IDLE_MS = 60_000;

export class Session {
  ahead = []; // Items to answer, the current one first.
  past = []; // Answered items, oldest first.
  status = "loading";
  trouble = null; // "offline" or "logged-out"
  refusal = "";
  answered = 0;
  remaining = 0;
  #skips = [];
  #busy = false;
  #timer;
  #historyRead = false;

  constructor({ turn, history, enrolment }, onChange) {
    Object.assign(this, { urls: { turn, history }, outbox: new Outbox(enrolment), onChange });
  }

  answer(item, label, comment, seconds) {
    this.outbox.add({ item: item.id, label, comment, seconds });
    Object.assign(item, { label, comment });
    if (item === this.ahead[0]) {
      this.past.push(this.ahead.shift());
      this.answered++;
      this.remaining--;
    }
    this.sync();
  }

  skip() {
    this.#skips.push(this.ahead.shift().id);
    this.sync();
  }

  // Fetches answers from before this page was opened.
  async readHistory() {
    if (this.#historyRead) return;
    const response = await fetch(this.urls.history).catch(() => null);
    if (!response?.ok) return;
    const { results } = await response.json();
    const here = new Set(this.past.map((item) => item.id));
    this.past.unshift(...results.filter((item) => !here.has(item.id)).reverse());
    this.#historyRead = true;
  }

  async sync() {
    if (this.#busy) return;
    clearTimeout(this.#timer);
    this.#busy = true;
    try {
      await this.#takeTurn();
    } catch {
      this.trouble = "offline";
    }
    this.#busy = false;
    const pending = this.outbox.all().length || this.#skips.length;
    const wait = this.trouble ? RETRY_MS : pending ? 0 : this.status === "waiting" ? IDLE_MS : null;
    if (wait !== null) this.#timer = setTimeout(() => this.sync(), wait);
    this.onChange();
  }

  async #takeTurn() {
    const answers = this.outbox.all().slice(0, BATCH);
    const skips = [...this.#skips];
    const response = await fetch(this.urls.turn, {
      method: "POST",
      headers: {
        "Content-Type": "application/json",
        "X-CSRFToken": document.cookie.match(/(?:^|; )csrftoken=([^;]+)/)?.[1] ?? "",
      },
      body: JSON.stringify({ answers, skips, have: this.ahead.map((item) => item.id) }),
      signal: AbortSignal.timeout(30_000),
    });
    if ([401, 403, 404].includes(response.status)) return (this.trouble = "logged-out");
    const turn = await response.json();
    if (response.status === 400 && turn.key) {
      this.outbox.remove(turn.key);
      return (this.refusal = turn.detail);
    }
    if (!response.ok) throw new Error(response.statusText);
    for (const answer of answers) this.outbox.remove(answer.key);
    this.#skips.splice(0, skips.length);
    this.#accept(turn);
  }

  #accept(turn) {
    const hand = new Set(turn.hand);
    const dealtWith = new Set([...this.outbox.all().map((answer) => answer.item), ...this.#skips]);
    // The item on screen stays, so that a key press cannot land on one that was not read.
    const kept = this.ahead.filter((item, place) => place === 0 || hand.has(item.id));
    const known = new Set(kept.map((item) => item.id));
    this.ahead = [...kept, ...turn.items.filter(({ id }) => !known.has(id) && !dealtWith.has(id))];
    const unsent = this.outbox.all().filter((answer) => hand.has(answer.item)).length;
    this.answered = turn.answered + unsent;
    this.remaining = turn.remaining - unsent;
    this.status = turn.status;
    this.trouble = null;
  }
}
