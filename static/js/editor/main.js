// Binds the editor's keys and clicks to its commands, and loads the transcript.

import { activateSegment, activeSegment, fields, textInput } from "./active_segment.js";
import { chooseAlternative } from "./alternatives.js";
import { connectionState, synchronize } from "./autosave.js";
import * as commands from "./commands.js";
import "./find.js";
import { configuration, getElement } from "./page.js";
import { openPanel } from "./panels.js";
import { cycleEndMode, goToTime, playFrom, position, seek, togglePlayback } from "./playback.js";
import { getSegment, list } from "./rows.js";
import "./save_status.js";
import { parseTime } from "./times.js";
import { getNeighbor, restoreDrafts, segments, subscribe } from "./transcript.js";
import "./waveform.js";

const SEEK_STEP = 2;

const moveBy = (step, options) => commands.moveToSegment(getNeighbor(activeSegment, step), options);
const isCursorAt = (offset) => textInput.selectionStart === offset && textInput.selectionEnd === offset;

// A handler that returns false leaves the key to the browser. Letters are named by their physical key,
// so that they work in every keyboard layout.
const PAGE_KEYS = {
  Escape: togglePlayback,
  "Alt+ArrowUp": () => moveBy(-1),
  "Alt+ArrowDown": () => moveBy(1),
  "Alt+Enter": () => commands.insertSegment(),
  "Alt+KeyN": commands.selectNextDoubtfulWord,
  "Alt+KeyI": () => commands.retimeSegment("start", position),
  "Alt+KeyO": () => commands.retimeSegment("end", position),
  "Alt+KeyJ": () => seek(position - SEEK_STEP),
  "Alt+KeyK": () => seek(position + SEEK_STEP),
  "Alt+KeyL": cycleEndMode,
  "Alt+KeyP": () => selectInput(fields.speaker),
  "Ctrl+KeyS": () => synchronize(),
  "Ctrl+KeyF": () => {
    openPanel("find");
    selectInput(getElement("find-text"));
  },
  ...Object.fromEntries([1, 2, 3, 4, 5].map((number) => [`Alt+Digit${number}`, () => chooseAlternative(number - 1)])),
};
// Holding a key must not confirm or merge a run of segments.
const TEXT_KEYS = {
  Enter: ({ repeat }) => repeat || commands.confirmSegment(),
  "Shift+Enter": commands.playFromCursor,
  "Ctrl+Enter": commands.splitSegment,
  ArrowUp: () => isCursorAt(0) && moveBy(-1),
  ArrowDown: () => isCursorAt(textInput.textLength) && moveBy(1),
  Backspace: ({ repeat }) => !repeat && isCursorAt(0) && commands.mergeWithPrevious(),
};
const FIELD_KEYS = { Enter: () => textInput.focus() };

function selectInput(input) {
  input.focus();
  input.select();
}

function handleKey(event) {
  if (!activeSegment || event.isComposing) return;
  const modifiers = [(event.ctrlKey || event.metaKey) && "Ctrl", event.altKey && "Alt", event.shiftKey && "Shift"];
  const name = [...modifiers.filter(Boolean), /^(Key|Digit)/.test(event.code) ? event.code : event.key].join("+");
  const localKeys = event.target === textInput ? TEXT_KEYS : event.target.matches("#segment-tools input") ? FIELD_KEYS : {};
  const handler = localKeys[name] ?? PAGE_KEYS[name];
  if (handler && handler(event) !== false) event.preventDefault();
}

/** Carry a click or a dragged selection in a row's text over to the text area. */
function handleRowClick({ target }) {
  const segment = getSegment(target);
  if (segment && target.matches(".segment-time")) {
    activateSegment(segment, { keepsPosition: true });
    playFrom(segment.start);
  } else if (segment && segment !== activeSegment) {
    const paragraph = target.closest(".segment").querySelector("p");
    const range = getSelection().rangeCount && getSelection().getRangeAt(0);
    const isInside = range && paragraph.contains(range.commonAncestorContainer);
    const from = isInside ? countCharacters(paragraph, range.startContainer, range.startOffset) : segment.text.length;
    commands.moveToSegment(segment, { from, to: from + (isInside ? range.toString().length : 0), keepsPosition: true });
  }
}

function countCharacters(paragraph, node, offset) {
  const range = new Range();
  range.setStart(paragraph, 0);
  range.setEnd(node, offset);
  return range.toString().length;
}

function readTime(hash) {
  return Number(new URLSearchParams(hash.slice(1)).get("t") ?? NaN);
}

function startEditing() {
  const time = readTime(location.hash);
  const firstUnfinished = segments.find(({ draft }) => draft) ?? segments.find(({ state }) => state !== "reviewed");
  if (!segments.length) commands.insertSegment(time < configuration.duration - 1 ? time : 0);
  else goToTime(time >= 0 ? time : (firstUnfinished ?? segments[0]).start);
}

document.addEventListener("keydown", handleKey);
list.addEventListener("click", handleRowClick);
document.addEventListener("click", (event) => {
  const link = event.target.closest("a[href*='#t=']");
  if (link) {
    event.preventDefault();
    goToTime(readTime(link.hash));
  }
  commands[event.target.dataset.command]?.();
});
addEventListener("hashchange", () => readTime(location.hash) >= 0 && startEditing());
for (const edge of ["start", "end"]) {
  fields[edge].addEventListener("change", () => commands.retimeSegment(edge, parseTime(fields[edge].value)));
}
subscribe("draft", () => !activeSegment && connectionState === "online" && startEditing());

restoreDrafts();
synchronize();
