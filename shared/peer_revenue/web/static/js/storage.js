// What this browser remembers. Where it is full or may remember nothing, values last as long as the page.

const unsaved = new Map();

function attempt(use, otherwise) {
  try {
    return use();
  } catch {
    return otherwise;
  }
}

export const recall = (name) => (unsaved.has(name) ? unsaved.get(name) : attempt(() => JSON.parse(localStorage.getItem(name)), null));
export const storedNames = () => [...new Set([...attempt(() => Object.keys(localStorage), []), ...unsaved.keys()])];

/** Returns whether the value will outlast the page. */
export function remember(name, value) {
  const saved = attempt(() => (localStorage.setItem(name, JSON.stringify(value)), true), false);
  if (saved) unsaved.delete(name);
  else unsaved.set(name, value);
  return saved;
}

/** What the last page in this tab handed on. It is read once. */
export const handedOn = attempt(() => JSON.parse(sessionStorage.getItem("handed-on")), null);
export const handOn = (value) => attempt(() => sessionStorage.setItem("handed-on", JSON.stringify(value)));
attempt(() => sessionStorage.removeItem("handed-on"));

export function forget(name) {
  unsaved.delete(name);
  attempt(() => localStorage.removeItem(name));
}
