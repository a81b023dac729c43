// What the server has not acknowledged. Each entry is one of its own in localStorage,
// so that it outlives the page, and two tabs cannot overwrite each other's.
export class Outbox {
  #prefix;

  constructor(name) {
    this.#prefix = `lscd-${name}:`;
  }

  add(entry) {
    // Later than every waiting entry, even if the clock was set back.
    const time = Math.max(Date.now(), ...this.all().map(({ key }) => parseInt(key) + 1));
    const key = `${time}-${crypto.getRandomValues(new Uint32Array(2)).join("")}`;
    // The server stores neither NUL nor half a surrogate pair, and pasted text can hold both.
    const comment = entry.comment.replace(/[\0\p{Surrogate}]/gu, "");
    localStorage.setItem(this.#prefix + key, JSON.stringify({ ...entry, comment, key }));
  }

  remove(key) {
    localStorage.removeItem(this.#prefix + key);
  }

  // Oldest first, so that a correction follows the answer that it corrects.
  all() {
    const names = Object.keys(localStorage).filter((name) => name.startsWith(this.#prefix));
    return names.sort().map((name) => JSON.parse(localStorage.getItem(name))).filter(Boolean);
  }

  // Calls `added(entry)` for what other tabs add, and `changed()` for all that they do.
  watch(added, changed) {
    addEventListener("storage", ({ key, newValue }) => {
      if (!key?.startsWith(this.#prefix)) return;
      if (newValue) added(JSON.parse(newValue));
      changed();
    });
  }
}
