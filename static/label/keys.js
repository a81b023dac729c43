// Single-key shortcuts that work on any keyboard layout, and the browser's saved preferences.
const PREFIX = "x";
const STORE = "lscd-preferences";
export const preferences = { size: 1.2, keys: true, fold: true, ...JSON.parse(localStorage.getItem(STORE)) };

export function prefer(changes) {
  localStorage.setItem(STORE, JSON.stringify(Object.assign(preferences, changes)));
}

// Digits count by position, since AZERTY and Czech have other signs there. Letters count by what
// is printed on the key, except on a layout without Latin letters.
function keyOf({ key, code, shiftKey }) {
  const digit = code.match(/^(?:Digit|Numpad)(\d)$/)?.[1];
  if (digit && !shiftKey) return digit;
  const letter = code.match(/^Key([A-Z])$/)?.[1];
  return (letter && !/^[ -~]$/.test(key) ? letter : key).toLowerCase();
}

// `handle(key)` returns what to do, if the key means anything. Holding a key does it once.
// Long inventories have keys of two strokes, such as "x1".
export function onKey(handle) {
  let prefix = "";
  addEventListener("keydown", (event) => {
    const { target } = event;
    if (event.repeat && event.key === "Enter") return event.preventDefault();
    if (event.ctrlKey || event.metaKey || event.altKey || event.defaultPrevented || !preferences.keys) return;
    if (target.matches("input:not([type=checkbox], [type=radio]), textarea, select")) return;
    if (event.key === "Enter" && target.matches("a, button, summary")) return;
    const key = keyOf(event);
    if (key === "shift") return;
    const action = handle(prefix + key);
    prefix = key === PREFIX && handle(`${PREFIX}1`) ? key : "";
    if (!action) return;
    event.preventDefault();
    if (!event.repeat) action();
  });
}
