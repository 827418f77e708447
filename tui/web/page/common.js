// Shared DOM and storage helpers, and the types of the server's messages.

/**
 * @typedef {{key: string, sign: string, does: string, main: boolean}} Button
 * @typedef {{label: string, text: string, longest: number, urgent: boolean, about: string,
 *   opened_by: string}} Field
 * @typedef {{buttons: Button[], claims: string[], field: Field | null, caption: string,
 *   facts: string[], address: string, sheet: {text: string, page: string} | null}} Outline
 * @typedef {{draw?: string, outline?: Outline, goodbye?: string, retry?: boolean,
 *   acknowledged?: number}} ServerMessage
 * @typedef {(type: string, details?: object) => void} SendMessage
 */

/**
 * Returns the first element that matches `selector`. Throws unless it is an `elementType`.
 * @template {Element} T
 * @param {string} selector
 * @param {new () => T} elementType
 */
export function getElement(selector, elementType) {
  const element = document.querySelector(selector);
  if (element instanceof elementType) return element;
  throw new Error(`No ${elementType.name} matches the selector ${selector}`);
}

/**
 * Skips identical text, because a screen reader announces every assignment.
 * @param {Element} target
 * @param {string} text
 */
export function setTextIfChanged(target, text) {
  if (target.textContent !== text) target.textContent = text;
}

export const isTouchDevice = matchMedia("(pointer: coarse)").matches;

/** Whether this is a display-only client for the whole room, such as a television. */
export const isSharedScreen = /^\/screen\//i.test(location.pathname);

/**
 * Returns the JSON value stored under `key`, or null if it is absent or unreadable.
 * @param {"localStorage" | "sessionStorage"} storageName
 * @param {string} key
 */
export function loadJson(storageName, key) {
  try {
    return JSON.parse(window[storageName].getItem(key) ?? "null");
  } catch {
    return null; // storage is blocked
  }
}

/**
 * Stores `value` as JSON under `key`. Storage errors are ignored.
 * @param {"localStorage" | "sessionStorage"} storageName
 * @param {string} key
 * @param {object} value
 */
export function saveJson(storageName, key, value) {
  try {
    window[storageName].setItem(key, JSON.stringify(value));
  } catch {
    // The game works without storage until the page is reloaded.
  }
}
