// The WebSocket connection to the server, with a heartbeat and automatic reconnection.

/** @import {ServerMessage, SendMessage} from "./common.js" */

const HEARTBEAT_INTERVAL_MS = 4000; // idle time before a ping, and the timeout for its reply
const RECONNECT_DELAYS_MS = [200, 1000, 2000, 4000, 8000]; // indexed by consecutive failures

/**
 * Connects, and returns a function that sends a message, or drops it unless the socket is open.
 * @param {() => object} createHello Returns the first message of each connection.
 * @param {(message: ServerMessage) => void} onMessage
 * @param {() => void} onDisconnect Called if the connection ends without a `goodbye`.
 * @returns {SendMessage}
 */
export function openConnection(createHello, onMessage, onDisconnect) {
  /** @type {WebSocket | undefined} */
  let socket;
  let failureCount = 0;
  let idleIntervalCount = 0;
  let reconnectTimer = 0;
  let isClosedPermanently = false;
  let heartbeatTimer = setInterval(checkHeartbeat, HEARTBEAT_INTERVAL_MS);

  /** @type {SendMessage} */
  function sendMessage(type, details) {
    if (socket?.readyState === WebSocket.OPEN) socket.send(JSON.stringify({ type, ...details }));
  }

  function openSocket() {
    clearTimeout(reconnectTimer);
    idleIntervalCount = -1; // connecting takes longer than a reply on a slow network
    socket = new WebSocket(`${location.origin.replace("http", "ws")}/socket`);
    socket.onopen = () => sendMessage("hello", createHello());
    socket.onclose = handleDisconnect;
    socket.onmessage = (event) => {
      /** @type {ServerMessage} */
      const message = JSON.parse(event.data);
      idleIntervalCount = 0;
      if (message.outline) failureCount = 0;
      onMessage(message);
      if (message.goodbye !== undefined) {
        isClosedPermanently = !message.retry;
        closeSocket();
      }
    };
  }

  function handleDisconnect() {
    onDisconnect();
    closeSocket();
  }

  /** Closes the socket, and schedules a reconnection unless the server ruled one out. */
  function closeSocket() {
    if (!socket) return;
    socket.onclose = socket.onmessage = null;
    socket.close();
    socket = undefined;
    if (!isClosedPermanently)
      reconnectTimer = setTimeout(
        openSocket,
        RECONNECT_DELAYS_MS[Math.min(failureCount++, RECONNECT_DELAYS_MS.length - 1)],
      );
  }

  /** Detects a lost network, after which a socket can appear open for minutes. */
  function checkHeartbeat() {
    if (!socket) return;
    idleIntervalCount += 1;
    if (idleIntervalCount === 2) sendMessage("ping");
    if (idleIntervalCount > 2) handleDisconnect();
  }

  /** Pings or reconnects immediately, if the page is visible. */
  function probeConnection() {
    if (isClosedPermanently || document.hidden) return;
    if (!socket) return openSocket();
    clearInterval(heartbeatTimer); // gives the server a full interval to reply
    heartbeatTimer = setInterval(checkHeartbeat, HEARTBEAT_INTERVAL_MS);
    idleIntervalCount = 2;
    sendMessage("ping");
  }

  addEventListener("online", probeConnection);
  addEventListener("offline", probeConnection);
  document.addEventListener("visibilitychange", probeConnection);
  openSocket();
  return sendMessage;
}
