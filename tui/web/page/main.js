// Entry point: prompts a new user for a name, then connects the renderer and input to the server.

import { enableAudioOnGesture, playBell } from "./bell.js";
import {
  getElement,
  isSharedScreen,
  isTouchDevice,
  loadJson,
  saveJson,
  setTextIfChanged,
} from "./common.js";
import { openConnection } from "./connection.js";
import { updateCopyPanel } from "./copy-panel.js";
import { Grid } from "./grid.js";
import { addKeyboardListeners, addPointerListeners } from "./input.js";
import { resizeToViewport, schedulePaint } from "./renderer.js";
import { Toolbar } from "./toolbar.js";

/** @import {ServerMessage, Outline} from "./common.js" */

const welcomeForm = getElement("#welcome", HTMLFormElement);
const gameElement = getElement("#game", HTMLElement);
const viewport = getElement("#viewport", HTMLElement);
const factsElement = getElement("#facts", HTMLElement);
const statusOverlay = getElement("#away", HTMLElement);
const reloadButton = getElement("#reload", HTMLButtonElement);

/** @typedef {{name: string, token: string}} Identity `token` is the equivalent of an SSH key. */

/** @param {string} name */
function createIdentity(name) {
  const bytes = [...crypto.getRandomValues(new Uint8Array(32))];
  return { name, token: bytes.map((byte) => byte.toString(16).padStart(2, "0")).join("") };
}

/**
 * Prompts for a name, then saves and returns a new identity.
 * @returns {Promise<Identity>}
 */
async function promptForIdentity() {
  const nameInput = getElement("#name", HTMLInputElement);
  welcomeForm.hidden = false;
  nameInput.focus();
  await new Promise((resolve) => {
    welcomeForm.onsubmit = (event) => resolve(event.preventDefault());
  });
  welcomeForm.hidden = true;
  const identity = createIdentity(nameInput.value);
  saveJson("localStorage", "stinker", identity);
  return identity;
}

/**
 * Uses `execCommand`, because `navigator.clipboard` is unavailable over plain HTTP.
 * @param {string} text
 */
function copyToClipboard(text) {
  document.oncopy = (event) => {
    event.clipboardData?.setData("text/plain", text);
    event.preventDefault();
  };
  document.execCommand("copy");
  document.oncopy = null;
}

/**
 * Shows `statusText` in an overlay that disables the game, or hides the overlay if it is empty.
 * @param {string} statusText
 * @param {boolean} [isPermanent] Whether to show the button that reloads the page.
 */
function setConnectionStatus(statusText, isPermanent = false) {
  const wasDisconnected = gameElement.inert;
  gameElement.inert = Boolean(statusText);
  statusOverlay.hidden = !statusText;
  reloadButton.hidden = !isPermanent;
  setTextIfChanged(getElement("#why", HTMLElement), statusText);
  if (isPermanent) reloadButton.focus();
  if (wasDisconnected && !statusText) viewport.focus();
}

/** @param {Outline} outline */
function updateAccessibleText(outline) {
  setTextIfChanged(getElement("#caption", HTMLElement), outline.caption);
  for (const unusedElement of [...factsElement.children].slice(outline.facts.length))
    unusedElement.remove();
  outline.facts.forEach((fact, index) => {
    setTextIfChanged(
      factsElement.children[index] ?? factsElement.appendChild(document.createElement("p")),
      fact,
    );
  });
}

/** Needed on iOS, where the virtual keyboard covers the page instead of resizing it. */
function resizeAboveKeyboard() {
  if (visualViewport?.scale !== 1) return;
  gameElement.style.height = `${visualViewport.height}px`;
  scrollTo(0, 0);
}

/** Browsers grant a wake lock only over HTTPS, and release it whenever the page is hidden. */
function requestWakeLock() {
  navigator.wakeLock?.request("screen").catch(() => {});
}

/** @param {Identity} identity */
function startClient(identity) {
  gameElement.hidden = false;
  const grid = new Grid(copyToClipboard, playBell);
  let gridSize = resizeToViewport(grid);
  /** @type {string[]} */
  let claimedKeys = [];

  /** @param {ServerMessage} message */
  function handleMessage({ draw, outline, acknowledged, goodbye, retry }) {
    if (draw) {
      grid.parseOutput(draw);
      schedulePaint(grid);
    }
    if (outline) {
      setConnectionStatus("");
      gameElement.classList.toggle("no-toolbar", isSharedScreen && !outline.buttons.length);
      toolbar.applyOutline(outline);
      updateAccessibleText(outline);
      updateCopyPanel(outline);
      claimedKeys = outline.claims;
      // Update the URL, so that a reload or a reconnection returns to the same screen.
      if (outline.address !== location.pathname) history.replaceState(null, "", outline.address);
    }
    if (acknowledged) toolbar.receiveAcknowledgement(acknowledged);
    if (goodbye !== undefined)
      setConnectionStatus(retry ? `${goodbye} Reconnecting…` : goodbye, !retry);
  }

  setConnectionStatus("Connecting…");
  const sendMessage = openConnection(
    () => {
      toolbar.resetInputState();
      return { ...identity, ...gridSize, address: location.pathname, touch: isTouchDevice };
    },
    handleMessage,
    () => setConnectionStatus("The connection is lost. Reconnecting…"),
  );
  const toolbar = new Toolbar(sendMessage);
  addKeyboardListeners(toolbar, () => claimedKeys);
  addPointerListeners(toolbar, grid);
  reloadButton.onclick = () => location.reload();
  visualViewport?.addEventListener("resize", resizeAboveKeyboard);
  new ResizeObserver(() => {
    gridSize = resizeToViewport(grid);
    sendMessage("size", gridSize);
  }).observe(viewport);
}

enableAudioOnGesture();
if (isSharedScreen) {
  requestWakeLock();
  document.addEventListener("visibilitychange", requestWakeLock);
}
startClient(
  loadJson("localStorage", "stinker") ??
    (isSharedScreen ? createIdentity("") : await promptForIdentity()),
);
