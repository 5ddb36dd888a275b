// Small helpers. Text only ever reaches the page as text nodes.

export const one = (selector, within = document) => within.querySelector(selector);
export const all = (selector, within = document) => [...within.querySelectorAll(selector)];

export function make(tag, properties = {}, ...children) {
  const { dataset, ...rest } = properties;
  const element = Object.assign(document.createElement(tag), rest);
  Object.assign(element.dataset, dataset);
  element.append(...children.filter(Boolean));
  return element;
}

export const counted = (number, noun, plural = `${noun}s`) => `${number.toLocaleString("en")} ${number === 1 ? noun : plural}`;
export const without = (these, those) => these.filter((one) => !those.includes(one));

/** The elements marked `data-part`, by that name. */
export const partsOf = (element) => Object.fromEntries(all("[data-part]", element).map((part) => [part.dataset.part, part]));

/** Handles an event on any element that matches, now or later. */
export function on(type, selector, handle) {
  document.addEventListener(type, (event) => {
    const element = event.target.closest?.(selector);
    if (element) handle(element, event);
  });
}

/** Runs the action of a key that is pressed alone, unless the reader is typing or a dialog is open. */
export function onKeys(actions) {
  document.addEventListener("keydown", (event) => {
    const busy = event.target.closest("input:not([type=checkbox]), textarea, select") || one("dialog[open]");
    if (busy || event.ctrlKey || event.metaKey || event.altKey || !Object.hasOwn(actions, event.key)) return;
    event.preventDefault();
    actions[event.key](event);
  });
}

/** Tells other modules that something has changed. */
export const announce = (name, detail) => document.dispatchEvent(new CustomEvent(name, { detail }));

let fading;
export function toast(...content) {
  one("#toast").replaceChildren(...content);
  clearTimeout(fading);
  fading = setTimeout(() => one("#toast").replaceChildren(), 6000);
}

/** Runs a form's action once at a time, and shows a refusal in the form. */
export function onSubmit(form, action) {
  form.addEventListener("submit", async (event) => {
    event.preventDefault();
    if (form.ariaBusy) return;
    form.ariaBusy = "true";
    one(".problem", form).textContent = "";
    try {
      await action(Object.fromEntries(new FormData(form)));
    } catch (error) {
      one(".problem", form).textContent = error.message;
    }
    form.ariaBusy = null;
  });
}
