// Renders one row per segment.

import { createElement, getElement } from "./page.js";
import { formatTime, hasOverlap } from "./times.js";
import { annotations, segments, subscribe } from "./transcript.js";
import { isDoubtful, listWords } from "./words.js";

// Rows per block. The browser skips the blocks outside the viewport, but visits each one on every frame.
const BLOCK_SIZE = 25;
export const list = getElement("segments");
const template = getElement("row-template").content.firstElementChild;
const rows = new Map();
const segmentsByRow = new WeakMap();
let isProgressStale = false;

export const getRow = (segment) => rows.get(segment);
export const getSegment = (element) => segmentsByRow.get(element.closest(".segment"));

/** Only the active row has an element for every word, so that playback can mark the current one. */
export function renderRow(segment) {
  const row = rows.get(segment);
  if (!row) return;
  const redactions = annotations.redactions.filter((redaction) => hasOverlap(redaction, segment));
  const isActive = row.classList.contains("is-active");
  const nodes = [];
  let offset = 0;
  for (const word of listWords(segment)) {
    const isWithheld = redactions.some((redaction) => !segment.has_word_times || hasOverlap(redaction, word));
    const className = isWithheld ? "withheld" : isDoubtful(segment, word) ? "doubtful" : "";
    if (!className && !isActive) continue;
    nodes.push(segment.text.slice(offset, word.offset), createElement("span", word.text, className));
    offset = word.endOffset;
  }
  row.querySelector("p").replaceChildren(...[...nodes, segment.text.slice(offset)].filter(Boolean));
  row.querySelector(".segment-time").textContent = formatTime(segment.start);
  row.querySelector(".segment-speaker").textContent = segment.speaker;
  if (row.dataset.state !== segment.state) scheduleProgress();
  row.dataset.state = segment.state;
  row.querySelector("p").lang = segment.language;
}

/** Rows that stay are not moved, which would take the focus from the active one. */
function renderList() {
  const current = new Set(segments);
  for (const [segment, row] of rows) {
    if (current.has(segment)) continue;
    row.remove();
    rows.delete(segment);
  }
  const positioned = new Set(list.querySelectorAll(".segment"));
  let previous = null;
  for (const segment of segments) {
    if (!rows.has(segment)) {
      rows.set(segment, template.cloneNode(true));
      segmentsByRow.set(rows.get(segment), segment);
      renderRow(segment);
    }
    const row = rows.get(segment);
    if (row !== positioned.values().next().value) insertRow(row, previous);
    positioned.delete(row);
    previous = row;
  }
  for (const block of list.querySelectorAll(":scope > :empty")) block.remove();
  scheduleProgress();
}

function insertRow(row, previous) {
  if (previous && (previous.nextSibling || previous.parentElement.childElementCount < BLOCK_SIZE)) {
    previous.after(row);
    return;
  }
  const block = createElement("div", "", "segment-block");
  block.append(row);
  if (previous) previous.parentElement.after(block);
  else list.prepend(block);
}

function scheduleProgress() {
  if (isProgressStale) return;
  isProgressStale = true;
  queueMicrotask(() => {
    isProgressStale = false;
    const reviewedCount = segments.filter((segment) => segment.state === "reviewed").length;
    getElement("review-progress").value = reviewedCount / (segments.length || 1);
    getElement("review-count").textContent = `${reviewedCount} / ${segments.length}`;
  });
}

subscribe("order", renderList);
subscribe("segment", renderRow);
subscribe("annotations", () => segments.forEach(renderRow));
