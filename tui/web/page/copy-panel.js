// A panel of selectable text over the canvas, since text drawn on a canvas cannot be selected.

import { getElement, setTextIfChanged } from "./common.js";

/** @import {Outline} from "./common.js" */

const panel = getElement("#sheet", HTMLElement);
const textElement = getElement("#sheet pre", HTMLElement);
const copyButton = getElement("#sheet button", HTMLButtonElement);
const pageLink = getElement("#sheet a", HTMLAnchorElement);

// `navigator.clipboard` is unavailable over plain HTTP, and Safari copies only during a gesture.
copyButton.onclick = () => {
  getSelection()?.selectAllChildren(textElement);
  setTextIfChanged(copyButton, document.execCommand("copy") ? "Copied" : "Selected: now copy it");
  copyButton.blur(); // so that key events reach the app again
};

/** @param {Outline} outline */
export function updateCopyPanel({ sheet: content, caption }) {
  panel.hidden = !content;
  if (!content) return;
  if (textElement.textContent !== content.text) setTextIfChanged(copyButton, "Copy");
  setTextIfChanged(textElement, content.text);
  setTextIfChanged(getElement("#sheet p", HTMLElement), caption);
  textElement.hidden = copyButton.hidden = !content.text;
  pageLink.hidden = !content.page;
  pageLink.href = content.page;
}
