// Builds elements. Strings only ever become text, never markup.

/** @typedef {Record<string, string | number | boolean | ((event: Event) => unknown)>} Attributes */
/** @typedef {Node | string | false | null | undefined} Child */

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Attributes} attributes A function listens for the event of that name.
 * @param {Child[]} children
 */
export function html(tag, attributes = {}, ...children) {
  return fill(document.createElement(tag), attributes, children);
}

/**
 * @template {keyof SVGElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Attributes} attributes
 * @param {Child[]} children
 */
export function svg(tag, attributes = {}, ...children) {
  return fill(document.createElementNS('http://www.w3.org/2000/svg', tag), attributes, children);
}

/**
 * @template {Element} E
 * @param {E} element
 * @param {Attributes} attributes
 * @param {Child[]} children
 */
function fill(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === 'function') element.addEventListener(name, value);
    else if (value !== false) element.setAttribute(name, value === true ? '' : String(value));
  }
  for (const child of children) if (child) element.append(child);
  return element;
}

/** @param {string} label @param {() => unknown} click @param {Attributes} attributes */
export function button(label, click, attributes = {}) {
  return html('button', {type: 'button', click, ...attributes}, label);
}

/** @param {string} label @param {Child[]} controls */
export function field(label, ...controls) {
  return html('label', {class: 'field'}, html('span', {}, label), ...controls);
}

/** @param {() => unknown} submit @param {Attributes} attributes @param {Child[]} children */
export function form(submit, attributes, ...children) {
  return html('form', {...attributes, submit: event => { event.preventDefault(); submit(); }}, ...children);
}

/** Leaves unchanged text alone, so that a screen reader does not say it again. @param {Element} element @param {string} text */
export function say(element, text) {
  if (element.textContent !== text) element.textContent = text;
}

/** @param {Element} element @param {unknown} shown */
export function show(element, shown) {
  element.toggleAttribute('hidden', !shown);
}

/** @type {WeakMap<Element, string>} */
const signatures = new WeakMap();

/**
 * Builds an element's children anew if what they depend on has changed. Until then, focus and typing survive.
 * @param {Element} element @param {unknown} dependsOn @param {() => Child[]} build
 */
export function rebuild(element, dependsOn, build) {
  const signature = JSON.stringify(dependsOn);
  if (signatures.get(element) === signature) return;
  signatures.set(element, signature);
  element.replaceChildren();
  fill(element, {}, build());
}

/** @param {string} id */
export function byId(id) {
  return /** @type {HTMLElement} */ (document.getElementById(id));
}
