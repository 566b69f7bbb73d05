// Makes the transcript seek on a click and follow playback.
//
// A row arrives as text with its words' times in one attribute. It gets an element per word on first use,
// because 30,000 elements would take a second to parse.

import { isPlainClick, setActiveLink } from "./hits.js";
import { audio, getTime, playFrom, player } from "./player.js";

// Seconds. Recognizers time a word from its first letter's peak, slightly after the sound begins.
const WORD_LEAD_IN = 0.15;
const SCROLL_KEYS = ["ArrowUp", "ArrowDown", "PageUp", "PageDown", "Home", "End"];

const transcript = document.querySelector(".transcript");
const followButton = player.querySelector(".follow-button");
const rows = transcript?.querySelectorAll("[data-words]") ?? [];

let currentRow = document.getElementById("current");
let currentWord = null;
let isFollowing = false;
let frameRequest = 0;

export function setFollowing(value) {
  isFollowing = value;
  followButton.hidden = value || !rows.length;
}

export function scrollToCurrentWord() {
  highlightCurrentWord();
  const target = currentWord ?? currentRow;
  if (!target) return;
  const { top, bottom } = target.getBoundingClientRect();
  if (top < 0 || bottom > player.getBoundingClientRect().top - 24) target.scrollIntoView({ block: "center" });
}

/** Return [start, end] of the selected words, or null. */
export function getSelectedRange() {
  const selection = getSelection();
  if (selection.isCollapsed) return null;
  const range = selection.getRangeAt(0);
  const selectedRows = [...rows].filter((row) => range.intersectsNode(row.lastElementChild));
  if (!selectedRows.length) return null;
  const [firstRow, lastRow] = [selectedRows[0], selectedRows[selectedRows.length - 1]];
  const firstIndex = readTextBefore(firstRow, range.startContainer, range.startOffset).split(" ").length - 1;
  const stopIndex = readTextBefore(lastRow, range.endContainer, range.endOffset).trimEnd().split(" ").length;
  // Text without word times has only its row's start and end.
  const [starts, ends] = [readWordTimes(firstRow).slice(0, -1), readWordTimes(lastRow)];
  const [start, end] = [starts[firstIndex] ?? starts[0], ends[stopIndex] ?? ends.pop()];
  return start < end ? [start, end] : null;
}

function readTextBefore(row, node, offset) {
  const range = new Range();
  range.selectNodeContents(row.lastElementChild);
  const order = range.comparePoint(node, offset);
  if (order === 0) range.setEnd(node, offset);
  return order < 0 ? "" : range.toString();
}

/** Return each word's start, then the last word's end. The attribute holds differences in centiseconds. */
function readWordTimes(row) {
  let centiseconds = Math.round(row.dataset.start * 100);
  return row.dataset.words.split(" ").map((difference) => (centiseconds += Number(difference)) / 100);
}

function getWordElements(row) {
  const paragraph = row.lastElementChild;
  if (!paragraph.firstElementChild?.dataset.start) {
    for (const node of [...paragraph.childNodes].filter((child) => child instanceof Text)) {
      const wrapWord = (text) => (text === " " ? text : Object.assign(document.createElement("span"), { textContent: text }));
      node.replaceWith(...node.data.split(/( )/).filter(Boolean).map(wrapWord));
    }
    const times = readWordTimes(row);
    [...paragraph.children].forEach((word, index) => (word.dataset.start = times[index].toFixed(2)));
  }
  return paragraph.children;
}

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
  const seconds = getTime() + WORD_LEAD_IN + 0.001;
  const row = findElementAt(rows, seconds);
  const isWithinRow = row && seconds < readWordTimes(row).pop() + 1;
  const word = isWithinRow ? findElementAt(getWordElements(row), seconds) : null;
  if (row !== currentRow) {
    currentRow?.removeAttribute("id");
    row?.setAttribute("id", "current");
    currentRow = row;
  }
  if (word === currentWord) return;
  currentWord?.classList.remove("is-current");
  word?.classList.add("is-current");
  currentWord = word;
  if (isFollowing && !audio.paused) scrollToCurrentWord();
}

/** The timeupdate event fires about four times a second, which would skip short words. */
function highlightEveryFrame() {
  cancelAnimationFrame(frameRequest);
  highlightCurrentWord();
  if (!audio.paused) frameRequest = requestAnimationFrame(highlightEveryFrame);
}

function stopFollowing() {
  if (!audio.paused) setFollowing(false);
}

// Splitting a row under a selection would move the selection's ends.
transcript?.addEventListener("pointerover", (event) => {
  const row = event.target.closest("[data-words]");
  if (row && !event.buttons && getSelection().isCollapsed) getWordElements(row);
});

transcript?.addEventListener("click", (event) => {
  const row = event.target.closest("[data-start]:not(p *)");
  const link = event.target.closest("a");
  if (!row || !isPlainClick(event) || (!link && !getSelection().isCollapsed)) return;
  if (row.dataset.words) getWordElements(row);
  const target = link ? row : document.elementFromPoint(event.clientX, event.clientY)?.closest("p > [data-start]");
  if (!target) return;
  event.preventDefault();
  setActiveLink(null);
  setFollowing(true);
  playFrom(target.dataset.start - WORD_LEAD_IN);
});

followButton.addEventListener("click", () => {
  setFollowing(true);
  player.querySelector(".play-button").focus();
  scrollToCurrentWord();
});

// The scroll event would also fire for this module's own scrolling.
addEventListener("wheel", stopFollowing, { passive: true });
addEventListener("touchmove", (event) => player.contains(event.target) || stopFollowing(), { passive: true });
addEventListener("pointerdown", (event) => event.target === document.documentElement && stopFollowing());
addEventListener("focusin", (event) => player.contains(event.target) || stopFollowing());
addEventListener("keydown", (event) => {
  if (SCROLL_KEYS.includes(event.key) && !event.target.matches(".player :is(input, select)")) stopFollowing();
});

player.addEventListener("timechange", highlightEveryFrame);
audio.addEventListener("play", () => {
  if (followButton.hidden) setFollowing(true);
  highlightEveryFrame();
});
