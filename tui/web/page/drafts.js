// Saves unsent field text in `sessionStorage`, and restores it after a reload or a reconnection.

import { loadJson, saveJson } from "./common.js";

/** @import {Outline} from "./common.js" */
/**
 * @typedef {{id: string, address: string, text: string, opener: string}} Draft
 * `opener` is the key that reopens the draft's field, or "".
 */

const MAX_DRAFTS = 8;

export class DraftStore {
  /** Ordered from oldest to newest. @type {Draft[]} */
  #savedDrafts = loadJson("sessionStorage", "unsent") ?? [];
  /** Drafts not yet restored on the current connection. @type {Draft[]} */
  #pendingDrafts = [];
  /** @type {Draft | undefined} */
  #activeDraft;
  #isRetainedOnClose = false;
  #lastKey = "";

  /** Marks every saved draft as pending, for a new connection. */
  resetRestoration() {
    this.#pendingDrafts = [...this.#savedDrafts];
    this.#activeDraft = undefined;
  }

  /** @param {string} key */
  recordKey(key) {
    this.#lastKey = key;
  }

  /**
   * Tracks the open field. Returns the pending `text` for that field, if any, and the `key` that
   * reopens the field of another pending draft, if any.
   * @param {Outline} outline
   * @returns {{text?: string, key?: string}}
   */
  applyOutline({ address, field, buttons }) {
    const id = field ? JSON.stringify([address, field.label, field.about]) : "";
    if (this.#activeDraft && this.#activeDraft.id !== id) {
      // The field was submitted, cancelled or suspended, as a pitch is while the user chats.
      this.#activeDraft.opener = "";
      this.saveDraft(
        this.#isRetainedOnClose && this.#lastKey !== "enter" ? this.#activeDraft.text : "",
      );
    }
    this.#activeDraft = field ? { id, address, text: "", opener: field.opened_by } : undefined;
    this.#isRetainedOnClose = Boolean(field?.about || field?.opened_by);

    const pendingDraft = this.#pendingDrafts.find((draft) => draft.id === id);
    this.#pendingDrafts = this.#pendingDrafts.filter((draft) => draft !== pendingDraft);
    const draftToReopen = this.#pendingDrafts.find(
      (draft) =>
        draft.address === address && buttons.some(({ key }) => key && key === draft.opener),
    );
    const key = draftToReopen?.opener;
    if (draftToReopen) draftToReopen.opener = "";
    return { text: pendingDraft?.text, key };
  }

  /** @param {string} text The open field's whole value. An empty value deletes the draft. */
  saveDraft(text) {
    const activeDraft = this.#activeDraft;
    if (!activeDraft) return;
    activeDraft.text = text;
    const otherDrafts = this.#savedDrafts.filter((draft) => draft.id !== activeDraft.id);
    this.#savedDrafts = (text ? [...otherDrafts, activeDraft] : otherDrafts).slice(-MAX_DRAFTS);
    saveJson("sessionStorage", "unsent", this.#savedDrafts);
  }
}
