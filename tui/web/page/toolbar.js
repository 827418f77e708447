// The toolbar below the canvas: a button for each active key binding, and the text field.

import { getElement, isTouchDevice } from "./common.js";
import { DraftStore } from "./drafts.js";
import { FieldSynchronizer } from "./editing.js";

/** @import {Button, Field, Outline, SendMessage} from "./common.js" */

const form = getElement("#bar", HTMLFormElement);
const controls = getElement("#controls", HTMLElement);
const moreButton = getElement("#more", HTMLButtonElement);
const viewport = getElement("#viewport", HTMLElement);
export const field = getElement("#field", HTMLInputElement);

/** Reserves the main button's position, so that a late tap cannot hit another button. */
const PLACEHOLDER_BUTTON = { key: "", sign: "▶", does: "", main: true };

const REFOCUS_DELAY_MS = 600; // idle time after which the app has received every key
/** Keys that are tapped repeatedly, and so leave the toolbar expanded. */
const REPEATABLE_KEY_PATTERN = /^(left|right|up|down|plus|minus|pageup|pagedown|backspace|\d)$/;

export class Toolbar {
  #synchronizer;
  #buttonsJson = "";
  #fieldLabel = "";
  #isFieldUrgent = false;
  #refocusTimer = 0;
  #drafts = new DraftStore();
  #isTypingDirectly = false; // text bypasses the field, so some may be in flight

  /** @param {SendMessage} sendMessage */
  constructor(sendMessage) {
    this.#synchronizer = new FieldSynchronizer(field, sendMessage);
    field.oninput = (event) => {
      this.#synchronizer.sendEdit(/** @type {InputEvent} */ (event));
      this.#drafts.saveDraft(field.value);
    };
    form.onsubmit = (event) => {
      event.preventDefault();
      this.pressKey("enter");
      if (!isTouchDevice) viewport.focus(); // a virtual keyboard stays open while a field exists
    };
    form.onmousedown = (event) => {
      if (event.target !== field) event.preventDefault(); // keeps the virtual keyboard open
    };
    moreButton.onclick = () => this.#setExpanded(moreButton.ariaExpanded !== "true");
    new ResizeObserver(() => this.#updateMoreButton()).observe(viewport);
  }

  /** Resets the input state for a new connection, whose app has none of the typed text. */
  resetInputState() {
    this.#synchronizer.reset();
    this.#drafts.resetRestoration();
  }

  /** @param {string} key */
  pressKey(key) {
    this.sendCommand("key", { key });
    this.#drafts.recordKey(key);
    if (key === "enter") this.#synchronizer.clearValue();
  }

  /** @param {number} sequence The sequence number of the last input that the app handled. */
  receiveAcknowledgement(sequence) {
    this.#synchronizer.receiveAcknowledgement(sequence);
    this.#saveDraft();
  }

  /**
   * Sends any input other than a field edit.
   * @type {SendMessage}
   */
  sendCommand(type, details) {
    this.#isTypingDirectly = type === "text";
    if (type !== "key") this.#setExpanded(false);
    this.#synchronizer.sendCommand(type, details);
    clearTimeout(this.#refocusTimer);
    if (!isTouchDevice)
      this.#refocusTimer = setTimeout(() => this.#refocusField(), REFOCUS_DELAY_MS);
  }

  /** Moves the focus from the viewport to the field, because an input method needs a field. */
  #refocusField() {
    this.#isTypingDirectly = false;
    if (document.activeElement === viewport) field.focus();
  }

  /** @param {Outline} outline */
  applyOutline(outline) {
    const hasFieldChanged = this.#updateField(outline.field);
    this.#synchronizeDrafts(outline);
    const buttons = isTouchDevice && !outline.buttons[0]?.main ? [PLACEHOLDER_BUTTON] : [];
    buttons.push(...outline.buttons);
    if (JSON.stringify(buttons) === this.#buttonsJson && !hasFieldChanged) return;
    this.#buttonsJson = JSON.stringify(buttons);
    // Reuse the elements, so that a touch in progress or a screen reader keeps its target.
    const buttonElements = [...controls.querySelectorAll("button")];
    for (const unusedElement of buttonElements.slice(buttons.length)) unusedElement.remove();
    buttons.forEach((button, index) => {
      this.#updateButton(
        buttonElements[index] ?? controls.appendChild(document.createElement("button")),
        button,
      );
    });
    this.#updateMoreButton();
  }

  /**
   * @param {HTMLButtonElement} buttonElement
   * @param {Button} button
   */
  #updateButton(buttonElement, { key, sign: keyLabel, does: description, main: isMain }) {
    const keyElement = document.createElement("kbd");
    keyElement.textContent = keyLabel.replace("▶", "$&\ufe0e");
    const isExit = keyLabel === "✕";
    buttonElement.replaceChildren(keyElement, isExit ? "" : ` ${description}`);
    buttonElement.ariaLabel = isExit ? description : null;
    buttonElement.type = "button";
    buttonElement.className = isMain ? "main" : isExit ? "exit" : "";
    buttonElement.disabled = !key;
    buttonElement.onclick = () => {
      if (!REPEATABLE_KEY_PATTERN.test(key)) this.#setExpanded(false);
      this.pressKey(key);
    };
  }

  /**
   * Shows `fieldState`, or hides the field if it is null. Returns whether the label changed.
   * @param {Field | null} fieldState
   */
  #updateField(fieldState) {
    const label = fieldState?.label ?? "";
    const hasFieldChanged = label !== this.#fieldLabel;
    const isFocusRequested = fieldState?.urgent && (hasFieldChanged || !this.#isFieldUrgent);
    [this.#fieldLabel, this.#isFieldUrgent] = [label, fieldState?.urgent ?? false];
    if (!fieldState && document.activeElement === field) viewport.focus();
    field.hidden = !fieldState;
    if (fieldState) {
      field.placeholder = field.ariaLabel = label;
      field.maxLength = fieldState.longest;
      // A virtual keyboard covers half the viewport, so it opens only on request.
      if (isTouchDevice ? isFocusRequested : !this.#isTypingDirectly) field.focus();
    }
    this.#synchronizer.receiveField(label, fieldState?.text ?? "");
    return hasFieldChanged;
  }

  /**
   * Restores a saved draft or reopens its field, and saves the field's value.
   * @param {Outline} outline
   */
  #synchronizeDrafts(outline) {
    const { text, key } = this.#drafts.applyOutline(outline);
    if (text) this.#synchronizer.replaceText(text);
    this.#saveDraft();
    if (key) this.pressKey(key);
  }

  /** Saves the field's value. Text that Enter cleared stays saved until Enter is acknowledged. */
  #saveDraft() {
    if (field.value || !this.#synchronizer.isStale) this.#drafts.saveDraft(field.value);
  }

  /** Shows the "More" button only if the controls wrap onto a second row. */
  #updateMoreButton() {
    moreButton.hidden = true; // measure without it: its own width may cause the wrap
    const visibleControls = [...controls.querySelectorAll(":scope > :not([hidden])")];
    moreButton.hidden =
      new Set(visibleControls.map((control) => control.getBoundingClientRect().top)).size < 2;
    if (moreButton.hidden) this.#setExpanded(false);
  }

  /** @param {boolean} isExpanded */
  #setExpanded(isExpanded) {
    moreButton.ariaExpanded = String(isExpanded);
    form.classList.toggle("expanded", isExpanded);
  }
}
