// The segment being edited. One text area and one set of fields move to its row.

import { getElement } from "./page.js";
import { getRow, list, renderRow } from "./rows.js";
import { formatPreciseTime } from "./times.js";
import { editSegments, findSegment, isBlank, publish, replaceSegments, segments, subscribe } from "./transcript.js";
import { listWords } from "./words.js";

// Seconds. A word's times are those of its letters' peaks, and its sound extends into the pauses beside it.
const WORD_MARGIN = 0.2;
export const textInput = getElement("segment-text");
const tools = getElement("segment-tools");
const hiddenContainer = tools.parentElement; // Holds the fields while no row does.
export const fields = Object.fromEntries(
  ["speaker", "language", "start", "end", "reviewed"].map((name) => [name, getElement(`segment-${name}`)]),
);

export let activeSegment = null;
let publishedCursor = [];
let hasFocus = false;
let isTypingTime = false;

/** With `keepsPosition` the row stays where it is on the screen; otherwise it scrolls into view. */
export function activateSegment(segment, { from = 0, to = from, takesFocus = true, keepsPosition = false } = {}) {
  if (!segment) return;
  const [previous, row] = [activeSegment, getRow(segment)];
  const previousTop = row.getBoundingClientRect().top;
  if (segment !== previous) {
    activeSegment = segment;
    getRow(previous)?.classList.remove("is-active");
    row.classList.add("is-active");
    row.append(textInput, tools);
    [previous, segment].forEach(renderRow);
    showFields();
    if (previous && isBlank(previous)) replaceSegments([previous], []);
    publish("activation", previous);
  }
  if (takesFocus) textInput.focus({ preventScroll: true });
  textInput.setSelectionRange(from, to);
  if (keepsPosition) list.scrollTop += row.getBoundingClientRect().top - previousTop;
  else row.scrollIntoView({ block: "nearest" });
  publishSelection();
}

/** Replace a range of the active text in a way that the browser's undo reverses. */
export function replaceText(from, to, text) {
  textInput.focus();
  textInput.setSelectionRange(from, to);
  document.execCommand("insertText", false, text);
}

export function editActiveSegment(values) {
  editSegments([[activeSegment, values]]);
}

export function showFields() {
  const { text, speaker, language, start, end, state } = activeSegment;
  setValue(textInput, text);
  if (document.activeElement !== fields.speaker) setValue(fields.speaker, speaker);
  setValue(fields.language, language);
  setValue(fields.start, formatPreciseTime(start));
  setValue(fields.end, formatPreciseTime(end));
  fields.reviewed.checked = state === "reviewed";
}

/** Assigning a value moves the cursor and invalidates the layout, even if it is the same. */
function setValue(field, value) {
  if (field.value !== value) field.value = value;
}

/** Publish the times of the selected words, or else of the whole segment, if the cursor has moved. */
function publishSelection() {
  const { selectionStart, selectionEnd } = textInput;
  const cursor = [activeSegment, selectionStart, selectionEnd];
  if (cursor.every((value, index) => value === publishedCursor[index])) return;
  publishedCursor = cursor;
  const words = selectionStart < selectionEnd && activeSegment.has_word_times ? listWords(activeSegment) : [];
  const isSelected = (word) => word.offset < selectionEnd && selectionStart < word.endOffset;
  const [first, last] = [words.findIndex(isSelected), words.findLastIndex(isSelected)];
  const { start, end } = activeSegment;
  publish("selection", first < 0 ? { start, end } : {
    start: Math.max(words[first].start - WORD_MARGIN, words[first - 1]?.end ?? start),
    end: Math.min(words[last].end + WORD_MARGIN, words[last + 1]?.start ?? end),
    isExplicit: true,
  });
}

/** Follow a change from the server that replaced the active segment. */
function replaceRemovedSegment() {
  if (!activeSegment || getRow(activeSegment)) return;
  hiddenContainer.append(textInput, tools);
  const [removed, takesFocus] = [activeSegment, hasFocus];
  queueMicrotask(() => {
    if (activeSegment !== removed) return;
    if (segments.length) activateSegment(findSegment(removed.start), { takesFocus, from: textInput.selectionStart });
    else activeSegment = null;
  });
}

textInput.addEventListener("input", () => editActiveSegment({ text: textInput.value }));
fields.speaker.addEventListener("input", () => editActiveSegment({ speaker: fields.speaker.value.trim() }));
fields.speaker.addEventListener("focus", () => {
  const names = new Set(segments.map((segment) => segment.speaker).filter(Boolean));
  fields.speaker.list.replaceChildren(...[...names].map((name) => new Option("", name)));
});
fields.language.addEventListener("change", () => editActiveSegment({ language: fields.language.value }));
fields.reviewed.addEventListener("change", () => editActiveSegment({ state: fields.reviewed.checked ? "reviewed" : "corrected" }));
for (const type of ["select", "selectionchange", "keyup", "pointerup"]) {
  textInput.addEventListener(type, () => document.activeElement === textInput && publishSelection());
}
for (const type of ["input", "change", "focusout"]) {
  tools.addEventListener(type, ({ target }) => (isTypingTime = type === "input" && target.matches(".time-input")), true);
}
document.addEventListener("focusin", ({ target }) => (hasFocus = list.contains(target)));
subscribe("order", replaceRemovedSegment);
// A time that is being typed stays when a save completes.
subscribe("segment", (segment) => segment === activeSegment && !isTypingTime && showFields());
