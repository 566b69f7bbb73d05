// The page's one audio element and its controls. Times are seconds from the start of the recording.
//
// `player` dispatches "timechange", "trackchange", and "rangeend" when playback reaches the requested end.

import { openSource } from "./audio_source.js";

export const SKIP_DURATION = 10;
// The last frames hold only the encoder's padding.
const END_MARGIN = 0.05;

export const player = document.querySelector(".player");
export const audio = player.appendChild(new Audio());
export let track = null;

const playButton = player.querySelector(".play-button");
const slider = player.querySelector(".seek-slider");
const speedSelect = player.querySelector(".speed-select");
const errorMessage = player.querySelector(".player-error");
const playedUrls = new Set();

let source = null;
let requestedTime = 0; // The position while the element has none of its own.
let endTime = Infinity;
let endTimer = 0;
let isDragging = false;

export function formatTime(seconds) {
  const [hours, minutes] = [Math.floor(seconds / 3600), Math.floor(seconds / 60) % 60];
  const pad = (value) => String(value).padStart(2, "0");
  return `${hours ? `${hours}:${pad(minutes)}` : minutes}:${pad(Math.floor(seconds) % 60)}`;
}

/** Select the recording that the data attributes of `element` describe. */
export function selectTrack({ dataset }) {
  if (track?.url === dataset.audioUrl) return;
  closeSource(0);
  track = {
    url: dataset.audioUrl,
    title: dataset.title,
    collection: dataset.collection,
    duration: Number(dataset.duration),
    frameDuration: Number(player.dataset.frameDuration),
    frameSize: Number(player.dataset.frameSize),
  };
  slider.max = Math.ceil(track.duration);
  player.querySelector(".total-time").textContent = formatTime(track.duration);
  player.hidden = false;
  player.dispatchEvent(new Event("trackchange"));
  showTime();
}

export function getTime() {
  return source && audio.currentTime ? source.offset + audio.currentTime : requestedTime;
}

/** Move to `seconds` without starting or stopping. Playback will pause at `end`. */
export function seekTo(seconds, end = Infinity) {
  const time = Math.max(Math.min(seconds, track.duration - END_MARGIN), 0);
  const wasPlaying = !audio.paused;
  clearTimeout(endTimer);
  endTime = end;
  if (source?.covers(time)) {
    requestedTime = time;
    audio.currentTime = time - source.offset;
  } else {
    closeSource(time);
    if (wasPlaying) play();
  }
  showTime();
}

export function skipBy(seconds) {
  seekTo(getTime() + seconds);
}

export function playFrom(seconds, end = Infinity) {
  seekTo(seconds, end);
  play();
}

export function play() {
  if (audio.ended) seekTo(0);
  errorMessage.hidden = true;
  source ??= openSource(audio, track, requestedTime, { isNewPlay: !playedUrls.has(track.url), onError: showError });
  playedUrls.add(track.url);
  // A rejection means that autoplay is blocked, that a later call interrupted this one, or that "error" follows.
  audio.play().catch(() => {});
}

export function togglePlayback() {
  if (audio.paused) play();
  else audio.pause();
}

export function changeSpeed(step) {
  speedSelect.selectedIndex = Math.max(Math.min(speedSelect.selectedIndex + step, speedSelect.length - 1), 0);
  applySpeed();
}

function applySpeed() {
  // Loading a source resets playbackRate to defaultPlaybackRate.
  audio.playbackRate = audio.defaultPlaybackRate = Number(speedSelect.value);
}

function closeSource(time) {
  source?.close();
  source = null;
  requestedTime = time;
}

function showError() {
  closeSource(getTime());
  errorMessage.hidden = false;
  showState();
}

function showTime() {
  if (!isDragging) {
    slider.value = getTime();
    showSliderValue(getTime());
  }
  player.dispatchEvent(new Event("timechange"));
}

function showSliderValue(seconds) {
  player.querySelector(".elapsed-time").textContent = formatTime(seconds);
  slider.setAttribute("aria-valuetext", formatTime(seconds));
}

function showState() {
  player.classList.toggle("is-playing", !audio.paused);
  player.classList.toggle("is-loading", !audio.paused && audio.readyState < audio.HAVE_FUTURE_DATA);
  playButton.setAttribute("aria-label", playButton.dataset[audio.paused ? "playLabel" : "pauseLabel"]);
}

/** The timeupdate event fires about four times a second, too seldom to stop between two words. */
function scheduleRangeEnd() {
  clearTimeout(endTimer);
  const remainingDuration = (endTime - getTime()) / audio.playbackRate;
  if (!audio.paused && remainingDuration < 0.3) endTimer = setTimeout(finishRange, remainingDuration * 1000);
}

function finishRange() {
  clearTimeout(endTimer);
  endTime = Infinity;
  audio.pause();
  player.dispatchEvent(new Event("rangeend"));
}

for (const type of ["play", "pause", "playing", "waiting", "emptied"]) audio.addEventListener(type, showState);
audio.addEventListener("timeupdate", showTime);
audio.addEventListener("timeupdate", scheduleRangeEnd);
audio.addEventListener("ended", () => endTime < Infinity && finishRange());
audio.addEventListener("error", showError);
// The browser's own media controls set currentTime directly.
audio.addEventListener("seeking", () => source && !source.covers(getTime()) && seekTo(getTime()));

playButton.addEventListener("click", togglePlayback);
speedSelect.addEventListener("change", applySpeed);
for (const button of player.querySelectorAll("[data-skip]")) {
  button.addEventListener("click", () => skipBy(button.dataset.skip * SKIP_DURATION));
}
slider.addEventListener("input", () => {
  isDragging = true;
  showSliderValue(slider.valueAsNumber);
});
slider.addEventListener("change", () => {
  isDragging = false;
  seekTo(slider.valueAsNumber);
});
// A drag that ends at its starting value fires no change event.
for (const type of ["pointerup", "pointercancel"]) slider.addEventListener(type, () => setTimeout(() => (isDragging = false)));
applySpeed();
