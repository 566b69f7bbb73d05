// Makes the transcript seek on a click and follow playback.

import { audio, handleHitClicks, isPlainClick, playFrom, player } from "./player.js";
import "./progress.js";

// Seconds. Recognizers time a word from its first letter's peak, slightly after the sound begins.
const WORD_LEAD_IN = 0.15;
const SCROLL_KEYS = ["ArrowUp", "ArrowDown", "PageUp", "PageDown", "Home", "End", " "];

const transcript = document.querySelector(".transcript");
const followButton = player.querySelector(".follow-button");
const rows = [...(transcript?.children ?? [])];

let currentRow = document.getElementById("current");
let currentWord = null;
let isFollowing = true;
let frameRequest = 0;

/** Return the last of `elements`, which are in order of time, that starts at or before `seconds`. */
function findElementAt(elements, seconds) {
  let low = 0;
  let high = elements.length;
  while (low < high) {
    const middle = (low + high) >> 1;
    if (Number(elements[middle].dataset.start) <= seconds) low = middle + 1;
    else high = middle;
  }
  return elements[low - 1] ?? null;
}

function highlightCurrentWord() {
  const seconds = audio.currentTime + WORD_LEAD_IN + 0.001;
  const row = findElementAt(rows, seconds);
  const word = row && findElementAt(row.lastElementChild.children, seconds);
  if (row !== currentRow) {
    currentRow?.removeAttribute("id");
    row?.setAttribute("id", "current");
    currentRow = row;
  }
  if (word !== currentWord) {
    currentWord?.classList.remove("is-current");
    word?.classList.add("is-current");
    currentWord = word;
    if (isFollowing && !audio.paused) scrollToCurrentWord();
  }
}

function scrollToCurrentWord() {
  const target = currentWord ?? currentRow;
  if (!target) return;
  const { top, bottom } = target.getBoundingClientRect();
  if (top < 0 || bottom > player.getBoundingClientRect().top - 24) target.scrollIntoView({ block: "center" });
}

/** The timeupdate event fires about four times a second, which would skip short words. */
function highlightEveryFrame() {
  cancelAnimationFrame(frameRequest);
  highlightCurrentWord();
  if (!audio.paused) frameRequest = requestAnimationFrame(highlightEveryFrame);
}

function setFollowing(value) {
  isFollowing = value;
  followButton.hidden = value;
}

function stopFollowing() {
  if (currentRow && !audio.paused) setFollowing(false);
}

handleHitClicks((link, seconds) => {
  // The list of hits must stay in view for the next click.
  setFollowing(false);
  playFrom(seconds);
});

transcript?.addEventListener("click", (event) => {
  const target = event.target.closest("a, p > [data-start]");
  const isSelectingText = target?.matches("p > *") && !getSelection().isCollapsed;
  if (!target || !isPlainClick(event) || isSelectingText) return;
  event.preventDefault();
  setFollowing(true);
  playFrom(Math.max(Number(target.closest("[data-start]").dataset.start) - WORD_LEAD_IN, 0));
});

followButton.addEventListener("click", () => {
  setFollowing(true);
  scrollToCurrentWord();
});

// The scroll event would also fire for this module's own scrolling.
addEventListener("wheel", stopFollowing, { passive: true });
addEventListener("touchmove", stopFollowing, { passive: true });
addEventListener("pointerdown", (event) => {
  const isOnScrollbar = event.target === document.documentElement;
  if (isOnScrollbar || event.target.matches("input")) stopFollowing();
});
addEventListener("keydown", (event) => {
  if (SCROLL_KEYS.includes(event.key) && !player.contains(event.target)) stopFollowing();
});

audio.addEventListener("play", highlightEveryFrame);
audio.addEventListener("seeked", highlightEveryFrame);
if (!audio.paused) highlightEveryFrame();
else if (!location.hash) currentRow?.scrollIntoView({ block: "center" });

document.addEventListener("transcribed", () => {
  if (audio.paused) location.reload();
});
