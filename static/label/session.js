// The annotator's items and answers, kept in step with the server in the background.
import { Outbox } from "./outbox.js";

const BATCH = 50;
const RETRY_MS = 2000;
const IDLE_MS = 60_000;

class LoggedOut extends Error {}

export class Session {
  ahead = []; // Items to answer, the current one first.
  past = []; // Answered items, newest first.
  turn = { status: "working", hand: [], answered: 0, remaining: 0 }; // The server's last word.
  trouble = null; // "offline" or "logged-out"
  refusal = "";
  #skips = [];
  #busy = false;
  #timer;
  #historyPage = 1; // Null once all is read.

  constructor({ turn, history, flags, enrolment, owner }, onChange) {
    Object.assign(this, { urls: { turn, history, flags }, enrolment: Number(enrolment), onChange });
    this.answers = new Outbox(`answer:${owner}`);
    this.flags = new Outbox(`flag:${owner}`);
    this.answers.watch((answer) => this.#answeredElsewhere(answer), onChange);
  }

  get unsent() {
    return this.answers.all().length + this.flags.all().length;
  }

  // The server's count, with the first answers that it has yet to hear of.
  get answered() {
    const given = new Set([...this.past.map(({ id }) => id), ...this.answers.all().map(({ item }) => item)]);
    return this.turn.answered + this.turn.hand.filter((id) => given.has(id)).length;
  }

  get hasOlder() {
    return this.#historyPage !== null && this.answered > this.past.length;
  }

  answer(item, choice, seconds) {
    this.answers.add({ item: item.id, ...choice, seconds });
    Object.assign(item, choice);
    this.#leave(item);
    this.sync();
  }

  skip(item) {
    if (item.label !== undefined) return this.#leave(item);
    this.ahead.shift();
    this.#skips.push(item.id);
    this.sync();
  }

  flag(item, side, reason, comment) {
    this.flags.add({ item: item.id, side, reason, comment });
    this.sync();
  }

  // Adds a page of answers from before this page was opened to `past`.
  async readOlder() {
    const page = this.#historyPage;
    const response = await fetch(`${this.urls.history}?page=${page}`, { signal: AbortSignal.timeout(10_000) }).catch(() => null);
    const history = response?.ok && (await response.json().catch(() => null));
    if (!history || this.trouble === "logged-out" || page !== this.#historyPage) return;
    const here = new Set([...this.past, ...this.ahead].map(({ id }) => id));
    const unsent = new Map(this.answers.all().map(({ item, label, also, comment }) => [item, { label, also, comment }]));
    this.past.push(...history.results.filter(({ id }) => !here.has(id)).map((item) => ({ ...item, ...unsent.get(item.id) })));
    this.#historyPage = history.next ? page + 1 : null;
  }

  async sync() {
    if (this.#busy) return;
    clearTimeout(this.#timer);
    this.#busy = true;
    try {
      await this.#takeTurn();
      await this.#sendFlags();
      this.trouble = null;
    } catch (error) {
      this.trouble = error instanceof LoggedOut ? "logged-out" : "offline";
    }
    this.#busy = false;
    const idle = ["waiting", "paused", "pilot"].includes(this.turn.status);
    const starved = this.turn.hand.length && !this.ahead.length; // Another tab took what we had.
    const wait = this.trouble ? RETRY_MS : this.unsent || this.#skips.length ? 0 : starved ? RETRY_MS : idle ? IDLE_MS : null;
    if (wait !== null) this.#timer = setTimeout(() => this.sync(), wait);
    this.onChange();
  }

  #leave(item) {
    if (item !== this.ahead[0]) return;
    this.past = [this.ahead.shift(), ...this.past.filter(({ id }) => id !== item.id)];
  }

  // The item on screen stays there, with the other tab's answer shown; the others need no asking.
  #answeredElsewhere({ item: id, label, also, comment }) {
    const item = [...this.ahead, ...this.past].find((item) => item.id === id);
    if (!item) return;
    Object.assign(item, { label, also, comment });
    if (this.ahead.indexOf(item) > 0) this.past.unshift(...this.ahead.splice(this.ahead.indexOf(item), 1));
  }

  // The reply, or null if the server refused one entry of the outbox, which is then dropped.
  async #post(url, body, outbox) {
    const response = await fetch(url, {
      method: "POST",
      headers: {
        "Content-Type": "application/json",
        "X-CSRFToken": document.cookie.match(/(?:^|; )csrftoken=([^;]+)/)?.[1] ?? "",
      },
      // The server refuses all if somebody else has logged in since this page was opened.
      body: JSON.stringify({ ...body, enrolment: this.enrolment }),
      signal: AbortSignal.timeout(30_000),
    });
    if ([401, 403, 404].includes(response.status)) throw new LoggedOut();
    const reply = response.status === 204 ? {} : await response.json();
    if (response.ok) return reply;
    if (response.status !== 400 || !reply.key) throw new Error(response.statusText);
    outbox.remove(reply.key);
    this.refusal = reply.detail;
    return null;
  }

  async #takeTurn() {
    const answers = this.answers.all().slice(0, BATCH);
    const skips = [...this.#skips];
    const turn = await this.#post(this.urls.turn, { answers, skips, have: this.ahead.map(({ id }) => id) }, this.answers);
    if (!turn) return;
    for (const { key } of answers) this.answers.remove(key);
    this.#skips.splice(0, skips.length);
    const dealtWith = new Set([...this.answers.all().map(({ item }) => item), ...this.#skips]);
    // The item on screen stays, so that a key press cannot land on one that was not read.
    const kept = this.ahead.filter(({ id }, place) => place === 0 || turn.hand.includes(id));
    const added = turn.items.filter(({ id }) => !dealtWith.has(id) && !kept.some((item) => item.id === id));
    this.ahead = [...kept, ...added];
    // An answer that was refused, or sent back to the queue, is to be given again.
    this.past = this.past.filter(({ id }) => !added.some((item) => item.id === id));
    this.turn = turn;
  }

  async #sendFlags() {
    for (const flag of this.flags.all()) {
      await this.#post(this.urls.flags, flag, this.flags);
      this.flags.remove(flag.key);
    }
  }
}
