// The segment being edited. One text area and one set of fields move to its row.

import { getElement } from "./page.js";
import { getRow, list, renderRow } from "./rows.js";
import { formatPreciseTime } from "./times.js";
import { editSegments, findSegment, isBlank, publish, replaceSegments, segments, subscribe } from "./transcript.js";
import { listWords } from "./words.js";

export const textInput = getElement("segment-text");
const tools = getElement("segment-tools");
const hiddenContainer = tools.parentElement; // Holds the fields while no row does.
export const fields = Object.fromEntries(
  ["speaker", "language", "start", "end", "reviewed"].map((name) => [name, getElement(`segment-${name}`)]),
);

export let activeSegment = null;
let hasFocus = false;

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
  if (textInput.value !== text) textInput.value = text;
  if (document.activeElement !== fields.speaker) fields.speaker.value = speaker;
  textInput.lang = fields.language.value = language;
  fields.start.value = formatPreciseTime(start);
  fields.end.value = formatPreciseTime(end);
  fields.reviewed.checked = state === "reviewed";
}

/** Publish the times of the selected words, or else of the whole segment. */
function publishSelection() {
  const { selectionStart, selectionEnd } = textInput;
  const selected = selectionStart < selectionEnd && activeSegment.has_word_times
    ? listWords(activeSegment).filter((word) => word.offset < selectionEnd && selectionStart < word.endOffset)
    : [];
  const [first, last] = selected.length ? [selected[0], selected.at(-1)] : [activeSegment, activeSegment];
  publish("selection", { start: first.start, end: last.end, isExplicit: selected.length > 0 });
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
document.addEventListener("focusin", ({ target }) => (hasFocus = list.contains(target)));
subscribe("order", replaceRemovedSegment);
subscribe("segment", (segment) => segment === activeSegment && showFields());
