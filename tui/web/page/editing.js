// Keeps the text field consistent with the app's text, however long a round trip takes.
//
// Normally an edit sends the whole value, because phone keyboards and input methods rewrite what
// they have typed. A command (a key, text, paste or tap) may change the app's text, so the value is
// stale until the app acknowledges all input. Until then an edit also sends the previous value, and
// the app applies only the difference.

import { isTouchDevice } from "./common.js";

/** @import {SendMessage} from "./common.js" */

export class FieldSynchronizer {
  #field;
  #sendMessage;
  #label = ""; // empty while there is no field
  #appText = "";
  #previousValue = "";
  #hasLocalEdit = false; // since the last command or acknowledgement
  #isStale = false;
  // Each input gets the next sequence number.
  #sequence = 0;
  #commandSequence = 0;
  #requestedSequence = 0;
  #acknowledgedSequence = 0;

  /**
   * @param {HTMLInputElement} field
   * @param {SendMessage} sendMessage
   */
  constructor(field, sendMessage) {
    this.#field = field;
    this.#sendMessage = sendMessage;
  }

  /** Whether the app may have text that the field does not show yet. */
  get isStale() {
    return this.#isStale;
  }

  /** Discards unacknowledged input, which a new connection's app has not received. */
  reset() {
    this.#isStale = this.#hasLocalEdit = false;
    this.#acknowledgedSequence = this.#sequence;
  }

  /**
   * Sends any input other than an edit.
   * @type {SendMessage}
   */
  sendCommand(type, details) {
    this.#sendMessage(type, details);
    this.#commandSequence = ++this.#sequence;
    this.#isStale = true;
    this.#hasLocalEdit = false;
    this.#requestAcknowledgement();
  }

  /**
   * Sends the change that an input event reports. With a physical keyboard, a character that may be
   * the first is sent as a keystroke, so that the app decides whether it is a shortcut or text.
   * @param {InputEvent} event
   */
  sendEdit({ inputType, data }) {
    const [previous, text] = [this.#previousValue, this.#field.value];
    this.#previousValue = text;
    const isKeystroke =
      !isTouchDevice && inputType === "insertText" && [...(data ?? "")].length === 1;
    if (isKeystroke && text === previous + data && (this.#isStale || !previous)) {
      this.sendCommand("text", { text: data });
    } else if (this.#isStale) {
      // An unacknowledged command may have opened another field, which then gets the edit.
      const label = this.#acknowledgedSequence < this.#commandSequence ? null : this.#label;
      this.#sendMessage("field", { label, text, previous });
      this.#sequence += 1;
      this.#requestAcknowledgement();
    } else {
      this.#sendMessage("field", { label: this.#label, text });
    }
    this.#hasLocalEdit = true;
  }

  /**
   * Replaces the text both in the field and in the app.
   * @param {string} text
   */
  replaceText(text) {
    this.reset();
    this.#setValue(text);
    this.#hasLocalEdit = true;
    this.#sendMessage("field", { label: this.#label, text });
  }

  /** Clears the field. If the app retains the text, it is restored on acknowledgement. */
  clearValue() {
    this.#setValue("");
  }

  /**
   * Records an outline's field, and displays `text` unless that would interrupt typing.
   * @param {string} label
   * @param {string} text
   */
  receiveField(label, text) {
    const isNewField = label !== this.#label;
    [this.#label, this.#appText] = [label, text];
    if (isNewField) {
      this.#hasLocalEdit = false;
      this.#requestedSequence = 0; // a screen that closes may drop a request
    }
    const mayBeTyping = this.#isStale && document.activeElement === this.#field;
    if (isNewField || !(this.#hasLocalEdit || mayBeTyping)) this.#setValue(text);
    this.#requestAcknowledgement();
  }

  /** @param {number} sequence The sequence number of the last input that the app handled. */
  receiveAcknowledgement(sequence) {
    this.#acknowledgedSequence = Math.max(this.#acknowledgedSequence, sequence);
    if (!this.#isStale || sequence !== this.#sequence) return;
    this.reset();
    this.#setValue(this.#appText);
  }

  #requestAcknowledgement() {
    if (!this.#label || !this.#isStale || this.#requestedSequence === this.#sequence) return;
    this.#requestedSequence = this.#sequence;
    this.#sendMessage("sync", { sequence: this.#sequence });
  }

  /** @param {string} text */
  #setValue(text) {
    this.#previousValue = text;
    if (this.#field.value !== text) this.#field.value = text;
  }
}
