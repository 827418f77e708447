// The terminal bell, which signals a turn: a short tone, and a vibration where supported.

const TONE_FREQUENCY_HZ = 880;
const TONE_DURATION_SECONDS = 0.6;

/** @type {AudioContext | undefined} */
let audioContext;

/** Resumes audio on each key press or tap, since browsers start it only on a user gesture. */
export function enableAudioOnGesture() {
  const resumeAudio = () => {
    audioContext ??= new AudioContext();
    audioContext.resume();
  };
  for (const eventType of ["keydown", "pointerup"]) addEventListener(eventType, resumeAudio, true);
}

export function playBell() {
  if (!audioContext) return;
  navigator.vibrate?.(100);
  const oscillator = new OscillatorNode(audioContext, { frequency: TONE_FREQUENCY_HZ });
  const gainNode = new GainNode(audioContext);
  gainNode.gain.setValueAtTime(0.3, audioContext.currentTime);
  gainNode.gain.exponentialRampToValueAtTime(
    0.001,
    audioContext.currentTime + TONE_DURATION_SECONDS,
  );
  oscillator.connect(gainNode).connect(audioContext.destination);
  oscillator.start();
  oscillator.stop(audioContext.currentTime + TONE_DURATION_SECONDS);
}
