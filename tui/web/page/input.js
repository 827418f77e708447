// Forwards keyboard, paste, pointer and wheel events to the app.

import { getElement } from "./common.js";
import { getPointerPosition } from "./renderer.js";
import { field } from "./toolbar.js";

/** @import {Toolbar} from "./toolbar.js" */
/** @import {Grid} from "./grid.js" */

const MAX_SENT_PASTE_LENGTH = 20_001; // `MAX_PASTE_LENGTH` + 1, so the app can report truncation
const WHEEL_PIXELS_PER_LINE = 40;
/** Keys that a single-line field does not use. */
const NAVIGATION_KEY_PATTERN = /^(tab|escape|up|down|pageup|pagedown)$/;
const EDITING_KEY_PATTERN = /^(enter|backspace|delete|left|right|home|end)$/;

const viewport = getElement("#viewport", HTMLElement);
const canvas = getElement("canvas", HTMLCanvasElement);

/**
 * @param {Toolbar} toolbar
 * @param {() => string[]} getClaimedKeys Returns the app's keys that override the browser's.
 */
export function addKeyboardListeners(toolbar, getClaimedKeys) {
  addEventListener("keydown", (event) => {
    // Safari ends a composition before it reports the Enter that ended it.
    if (event.isComposing || event.keyCode === 229 || event.metaKey) return;
    const isInField = event.target === field;
    if (!isInField && event.target !== viewport && event.target !== document.body) return;
    const key = event.key.toLowerCase().replace("arrow", "");
    const hasControl = event.ctrlKey && !event.altKey; // Ctrl+Alt is AltGr on Windows
    const keyName = `${hasControl ? "ctrl+" : event.shiftKey && key === "tab" ? "shift+" : ""}${key}`;
    const isUnmodified = !hasControl && !event.altKey;
    const isClaimed = getClaimedKeys().includes(keyName) && !(isInField && hasControl);
    if (
      isClaimed ||
      (isUnmodified &&
        (NAVIGATION_KEY_PATTERN.test(key) || (EDITING_KEY_PATTERN.test(key) && !isInField)))
    ) {
      toolbar.pressKey(keyName);
      viewport.focus(); // subsequent input may no longer be for the field
    } else if (!isInField && !hasControl && [...event.key].length === 1) {
      toolbar.sendCommand("text", { text: event.key });
    } else {
      return;
    }
    event.preventDefault();
  });

  /**
   * Sends `text` to the app as a paste, unless it is a single line pasted into the field.
   * The field cannot hold line breaks.
   * @param {Event} event
   * @param {string | null | undefined} text
   */
  function handlePaste(event, text) {
    if (!text || (event.target === field && !/[\r\n]/.test(text))) return;
    event.preventDefault();
    toolbar.sendCommand("paste", { text: [...text].slice(0, MAX_SENT_PASTE_LENGTH).join("") });
  }

  addEventListener("paste", (event) => handlePaste(event, event.clipboardData?.getData("text")));
  // An Android keyboard's clipboard pastes through this event.
  field.onbeforeinput = (event) => handlePaste(event, event.data);
}

/**
 * @param {Toolbar} toolbar
 * @param {Grid} grid
 */
export function addPointerListeners(toolbar, grid) {
  let startPosition = { x: 0, y: 0 }; // a swipe scrolls the widget at its start position
  let lastSwipeY = 0;
  let hasSwiped = false;
  let wheelDelta = 0;

  /**
   * @param {string} action
   * @param {{x: number, y: number}} position
   */
  function sendPointerAction(action, { x, y }) {
    toolbar.sendCommand("point", {
      action,
      x: Math.max(0, Math.floor(x)),
      y: Math.max(0, Math.floor(y)),
    });
  }

  canvas.onmousedown = (event) => event.preventDefault(); // keeps the focus in the field
  canvas.onpointerdown = (event) => {
    startPosition = getPointerPosition(event);
    [lastSwipeY, hasSwiped] = [startPosition.y, false];
  };
  canvas.onpointermove = (event) => {
    const rowDelta = Math.trunc(getPointerPosition(event).y - lastSwipeY);
    if (event.pointerType === "mouse" || !rowDelta) return;
    [lastSwipeY, hasSwiped] = [lastSwipeY + rowDelta, true];
    for (let step = 0; step < Math.abs(rowDelta); step++)
      sendPointerAction(rowDelta > 0 ? "up" : "down", startPosition);
  };
  // A browser may delay or merge the click events of two rapid taps, so use pointerup.
  canvas.onpointerup = (event) => {
    if (hasSwiped || event.button !== 0) return;
    const position = getPointerPosition(event);
    sendPointerAction("click", position);
    // A tap on the field drawn on the canvas focuses the input element.
    if (Math.abs(Math.floor(position.y) - grid.cursorRow) <= 1) field.focus();
  };
  canvas.onwheel = (event) => {
    wheelDelta += event.ctrlKey ? 0 : event.deltaY;
    if (Math.abs(wheelDelta) < WHEEL_PIXELS_PER_LINE) return;
    sendPointerAction(wheelDelta > 0 ? "down" : "up", getPointerPosition(event));
    wheelDelta = 0;
  };
}
