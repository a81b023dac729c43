// Usages as elements. Text only ever becomes text nodes.
export const $ = (id) => document.getElementById(id);

export function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children.filter(Boolean));
  return made;
}

export function marked(segments) {
  return segments.map((text, i) => (i % 2 ? element("mark", {}, text) : text));
}

// `folds` counts the code points to hide at each end.
export function folded(segments, [before, after], fold) {
  const parts = marked(segments);
  if (before) {
    const text = [...parts[0]];
    parts.splice(0, 1, fold(text.splice(0, before).join("")), text.join(""));
  }
  if (after) {
    const text = [...parts.pop()];
    const hidden = text.splice(-after).join("");
    parts.push(text.join(""), fold(hidden));
  }
  return parts;
}

export function snippet(segments, reach = 45) {
  const cut = [...segments];
  const start = [...cut[0]];
  if (cut.length > 1 && start.length > reach) cut[0] = `…${start.slice(-reach).join("")}`;
  const end = [...cut.at(-1)];
  if (end.length > reach) cut[cut.length - 1] = `${end.slice(0, reach).join("")}…`;
  return marked(cut);
}
