// Answers that the server has not acknowledged. Each is an entry of its own in localStorage,
// so they outlive the page, and two tabs cannot overwrite each other's.
export class Outbox {
  #prefix;
  #last = 0;

  constructor(owner) {
    this.#prefix = `lscd-answer:${owner}:`;
  }

  add(answer) {
    this.#last = Math.max(Date.now(), this.#last + 1);
    const key = `${this.#last}-${crypto.getRandomValues(new Uint32Array(2)).join("")}`;
    localStorage.setItem(this.#prefix + key, JSON.stringify({ ...answer, key }));
  }

  remove(key) {
    localStorage.removeItem(this.#prefix + key);
  }

  // Oldest first, so that a correction follows the answer that it corrects.
  all() {
    const names = Object.keys(localStorage).filter((name) => name.startsWith(this.#prefix));
    return names.sort().map((name) => JSON.parse(localStorage.getItem(name))).filter(Boolean);
  }
}
