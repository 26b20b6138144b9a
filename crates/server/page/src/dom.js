// Makes elements, and brings those on the page up to date. Strings always become text.

const SVG = "http://www.w3.org/2000/svg";
const HANDLERS = [
  "onclick",
  "oninput",
  "onchange",
  "onsubmit",
  "onfocus",
  "onblur",
  "onpointerenter",
  "onpointerleave",
];

/** @typedef {Node | string | number | false | null | undefined | Children} Child */
/** @typedef {{ flat: unknown, [index: number]: Child }} Children */
/** @typedef {Record<string, string | number | boolean | null | undefined | ((event: any) => unknown)>} Attributes */

/**
 * An HTML element.
 * @param {string} name its tag and classes, as in "p.hint.small"
 * @param {Attributes} attributes
 * @param {Child[]} children
 */
export function h(name, attributes = {}, ...children) {
  const [tag, ...classes] = name.split(".");
  return dress(document.createElement(tag), classes, attributes, children);
}

/**
 * An SVG element.
 * @param {string} name
 * @param {Attributes} attributes
 * @param {Child[]} children
 */
export function s(name, attributes = {}, ...children) {
  const [tag, ...classes] = name.split(".");
  return dress(document.createElementNS(SVG, tag), classes, attributes, children);
}

/**
 * @template {Element} E
 * @param {E} element
 * @param {string[]} classes
 * @param {Attributes} attributes
 * @param {Child[]} children
 */
function dress(element, classes, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") Reflect.set(element, name, value);
    else if (name.startsWith("aria-") && value != null) element.setAttribute(name, String(value));
    else if (value !== false && value != null)
      element.setAttribute(name, value === true ? "" : String(value));
  }
  element.classList.add(...classes.filter(Boolean));
  element.append(...nodes(children));
  return element;
}

/** @param {Child[]} children @returns {Node[]} */
function nodes(children) {
  return /** @type {unknown[]} */ (children)
    .flat(Infinity)
    .filter((child) => child !== false && child != null && child !== "")
    .map((child) => (child instanceof Node ? child : document.createTextNode(String(child))));
}

/** @param {string} name @param {Child} label @param {() => unknown} onclick @param {Attributes} more */
export function button(name, label, onclick, more = {}) {
  return h(`button.${name}`, { type: "button", onclick, ...more }, label);
}

/**
 * @param {Attributes} attributes
 * @param {[string, string][]} entries each a value and its label
 * @param {string} chosen
 * @param {(value: string) => unknown} choose
 */
export function select(attributes, entries, chosen, choose) {
  const options = entries.map(([value, label]) =>
    h("option", { value, selected: value === chosen }, label),
  );
  return h("select", { ...attributes, onchange: (event) => choose(event.target.value) }, options);
}

/** A group that holds SVG drawn by the server, which has escaped all text in it. @param {string} markup */
export function drawn(markup) {
  const group = s("g");
  group.innerHTML = markup;
  return group;
}

/** @param {string} id */
export function part(id) {
  const element = document.getElementById(id);
  if (!element) throw new Error(`the page has no #${id}`);
  return element;
}

/**
 * Gives a parent these children, keeping the elements that it can, and so the focus, the scroll
 * and what is being typed. An element with another `data-key` is never kept.
 * @param {Element} parent
 * @param {Child[]} children
 */
export function fill(parent, ...children) {
  const fresh = nodes(children);
  fresh.forEach((node, index) => {
    const old = parent.childNodes[index];
    if (!old) parent.append(node);
    else if (old.nodeName !== node.nodeName || keyOf(old) !== keyOf(node)) old.replaceWith(node);
    else if (old instanceof Element && node instanceof Element) copy(node, old);
    else if (old.nodeValue !== node.nodeValue) old.nodeValue = node.nodeValue;
  });
  while (parent.childNodes.length > fresh.length) parent.lastChild?.remove();
}

/** @param {Node} node */
function keyOf(node) {
  return node instanceof Element ? node.getAttribute("data-key") : null;
}

/** @param {Element} from @param {Element} to */
function copy(from, to) {
  for (const name of to.getAttributeNames()) {
    if (!from.hasAttribute(name) && name !== "open") to.removeAttribute(name);
  }
  for (const { name, value } of from.attributes) {
    if (to.getAttribute(name) !== value && name !== "open") to.setAttribute(name, value);
  }
  for (const name of HANDLERS) Reflect.set(to, name, Reflect.get(from, name));
  // A list that the page makes no choice in keeps the person's.
  const isLeftToPerson = from instanceof HTMLSelectElement && !from.querySelector("[selected]");
  const kept = Reflect.get(to, "value");
  const isKept = isLeftToPerson && [...from.options].some((option) => option.value === kept);
  const value = isKept ? kept : Reflect.get(from, "value");
  fill(to, ...from.childNodes);
  if (to instanceof HTMLInputElement) to.checked = from.hasAttribute("checked");
  const isTyping =
    to === document.activeElement && to instanceof HTMLInputElement && to.type !== "range";
  if (to instanceof HTMLSelectElement || (from.matches("input[value]") && !isTyping))
    Reflect.set(to, "value", value);
}

/** Gives a test of whether any of its arguments differs from last time. */
export function watcher() {
  /** @type {unknown[] | null} */
  let last = null;
  return (/** @type {unknown[]} */ ...now) => {
    const isChanged = !last || now.some((value, index) => value !== last?.[index]);
    last = now;
    return isChanged;
  };
}
