// Plays the recording, and loops or pauses at the end of the active segment.

import { activateSegment, activeSegment } from "./active_segment.js";
import { configuration, getElement } from "./page.js";
import { getRow } from "./rows.js";
import { clamp, formatPreciseTime, formatTime, parseTime } from "./times.js";
import { findSegment, publish } from "./transcript.js";
import { listWords } from "./words.js";

const LEAD_IN = 0.15; // Seconds before a segment or a word, so that its first sound is heard whole.
export const audio = getElement("audio");
const [playButton, positionInput, endMode, speed] = ["play", "position", "end-mode", "speed"].map(getElement);

export let position = 0;
let markedElement = null;
let frameRequest = 0;

export function seek(time) {
  position = clamp(time, 0, configuration.duration);
  // Before the metadata has loaded, the loadedmetadata listener applies the position.
  if (audio.readyState) audio.currentTime = position;
  showPosition();
}

export function playFrom(time) {
  seek(time - LEAD_IN);
  play();
}

export function togglePlayback() {
  if (!audio.paused) {
    audio.pause();
    const segment = findSegment(position);
    if (endMode.value === "continue" && segment !== activeSegment) activateSegment(segment);
  } else if (activeSegment && endMode.value !== "continue" && Math.abs(position - activeSegment.end) < 0.3) {
    playFrom(activeSegment.start);
  } else {
    play();
  }
}

/** Move the playback position and the editing cursor to `time`. */
export function goToTime(time, options) {
  const segment = findSegment(time);
  const word = segment && listWords(segment).find(({ end }) => end > time);
  activateSegment(segment, { from: word?.offset ?? 0, ...options });
  seek(time);
}

export function cycleEndMode() {
  endMode.selectedIndex = (endMode.selectedIndex + 1) % endMode.length;
}

function play() {
  if (!audio.src) return;
  if (audio.error) audio.load(); // The connection may be back.
  // A rejection means that a pause interrupted it, or that the error event is about to fire.
  audio.play().catch(() => {});
}

function followAudio() {
  if (audio.seeking || !audio.readyState) return;
  const previousPosition = position;
  position = audio.currentTime;
  const hasReachedEnd = activeSegment && previousPosition < activeSegment.end && (position >= activeSegment.end || audio.ended);
  if (hasReachedEnd && endMode.value === "loop") playFrom(activeSegment.start);
  else if (hasReachedEnd && endMode.value === "pause") audio.pause();
  showPosition();
}

function followFrames() {
  cancelAnimationFrame(frameRequest);
  followAudio();
  if (!audio.paused) frameRequest = requestAnimationFrame(followFrames);
}

function showPosition() {
  // Whole seconds while playing, because each new value costs a layout.
  const text = audio.paused ? formatPreciseTime(position) : formatTime(position);
  if (document.activeElement !== positionInput && positionInput.value !== text) positionInput.value = text;
  const element = audio.paused ? null : findPlayingElement();
  if (element !== markedElement) {
    markedElement?.classList.remove("is-playing");
    element?.classList.add("is-playing");
    if (endMode.value === "continue" && element?.matches(".segment")) element.scrollIntoView({ block: "nearest" });
    markedElement = element;
  }
  publish("position");
}

/** Return the word being played in the active segment, or else the row being played. */
function findPlayingElement() {
  const segment = findSegment(position);
  if (!segment || position < segment.start || position >= segment.end) return null;
  if (segment !== activeSegment) return getRow(segment);
  const index = segment.has_word_times ? listWords(segment).findLastIndex((word) => word.start <= position) : -1;
  return getRow(segment).querySelector("p").children[index];
}

playButton.addEventListener("click", togglePlayback);
speed.addEventListener("change", () => (audio.playbackRate = audio.defaultPlaybackRate = Number(speed.value)));
positionInput.addEventListener("change", () => {
  const time = parseTime(positionInput.value);
  if (Number.isNaN(time)) positionInput.value = formatPreciseTime(position);
  else goToTime(time);
});
audio.addEventListener("loadedmetadata", () => {
  audio.currentTime = position;
  getElement("audio-error").hidden = true;
});
audio.addEventListener("error", () => (getElement("audio-error").hidden = false));
// Animation frames stop in a hidden tab, and timeupdate does not.
for (const type of ["timeupdate", "ended"]) audio.addEventListener(type, followAudio);
for (const type of ["play", "pause"]) {
  audio.addEventListener(type, () => {
    playButton.textContent = playButton.dataset[audio.paused ? "play" : "pause"];
    followFrames();
  });
}
