// The editing commands behind the keys and the buttons.

import { activateSegment, activeSegment, editActiveSegment, showFields, textInput } from "./active_segment.js";
import { synchronize } from "./autosave.js";
import { configuration } from "./page.js";
import { audio, playFrom, position, seek } from "./playback.js";
import { clamp, roundTime } from "./times.js";
import { addBlankSegment, editSegments, getNeighbor, isBlank, segments } from "./transcript.js";
import { findWord, isDoubtful, listWords, packWords } from "./words.js";

const MIN_DURATION = 0.1;
const MIN_GAP = 0.5; // Seconds between segments in which a new one fits.
const NEW_DURATION = 8;

/** Activate `segment`, and play it if the audio is playing. */
export function moveToSegment(segment, options) {
  if (!segment) return;
  activateSegment(segment, options);
  if (audio.paused) seek(segment.start);
  else playFrom(segment.start);
}

export function confirmSegment() {
  const segment = activeSegment;
  if (!isBlank(segment) && segment.state !== "reviewed") editActiveSegment({ state: "reviewed" });
  synchronize();
  const next = getNeighbor(segment, 1);
  // Without a decoder's segments, the audio after the last one is still to be typed.
  if (next || configuration.isDecoded) activateSegment(next);
  else insertSegment(segment.end);
  if (activeSegment === segment) audio.pause();
  else playFrom(activeSegment.start);
}

/** Add a segment in the first gap from `time` on. */
export function insertSegment(time = position) {
  let start = time;
  let end = configuration.duration || time + NEW_DURATION;
  for (const segment of segments.filter((candidate) => !isBlank(candidate))) {
    if (segment.start >= start + MIN_GAP) {
      end = segment.start;
      break;
    }
    start = Math.max(start, segment.end);
  }
  if (end - start < (segments.length ? MIN_GAP : MIN_DURATION)) return;
  const { speaker = "", language = configuration.language } = activeSegment ?? {};
  const times = { start: roundTime(start), end: roundTime(Math.min(end, start + NEW_DURATION)) };
  moveToSegment(addBlankSegment({ ...times, speaker, language }));
}

export function splitSegment() {
  const segment = activeSegment;
  const offset = textInput.selectionStart;
  const words = listWords(segment);
  const [before, after] = [words.filter((word) => word.offset < offset), words.filter((word) => word.offset >= offset)];
  if (!before.length || !after.length || segment.end - segment.start < 2 * MIN_DURATION) return;
  const time = roundTime(clamp((before.at(-1).end + after[0].start) / 2, segment.start + MIN_DURATION, segment.end - MIN_DURATION));
  const { speaker, language, state, end, text, has_word_times } = segment;
  const second = addBlankSegment({ start: time, end, speaker, language, state, has_word_times });
  editSegments([
    [segment, { end: time, text: text.slice(0, after[0].offset).trimEnd(), words: packWords(before) }],
    [second, { text: text.slice(after[0].offset), words: packWords(after) }],
  ]);
  activateSegment(second);
}

function mergeSegments(first, second) {
  if (!first || !second) return;
  const values = {
    end: Math.max(first.end, second.end),
    text: `${first.text.trim()} ${second.text.trim()}`.trim(),
    words: packWords([...listWords(first), ...listWords(second)]),
    speaker: first.speaker || second.speaker,
    state: first.state === "reviewed" && second.state === "reviewed" ? "reviewed" : "corrected",
  };
  const from = first.text.trim().length + 1;
  editSegments([[first, values]], [second]);
  activateSegment(first, { from });
}

export function mergeWithPrevious() {
  const previous = getNeighbor(activeSegment, -1);
  if (isBlank(activeSegment)) moveToSegment(previous, { from: previous?.text.length });
  else mergeSegments(previous, activeSegment);
}

export function mergeWithNext() {
  mergeSegments(activeSegment, getNeighbor(activeSegment, 1));
}

/** Move the active segment's `edge`, "start" or "end". A neighbor that it reaches gives way. */
export function retimeSegment(edge, time) {
  const segment = activeSegment;
  const isStart = edge === "start";
  const neighbor = getNeighbor(segment, isStart ? -1 : 1);
  // Segments that overlap already are simultaneous speech, and stay as they are.
  const isAdjacent = neighbor && (isStart ? neighbor.end <= segment.start : neighbor.start >= segment.end);
  const [minimum, maximum] = isStart
    ? [isAdjacent ? neighbor.start + MIN_DURATION : 0, segment.end - MIN_DURATION]
    : [segment.start + MIN_DURATION, isAdjacent ? neighbor.end - MIN_DURATION : configuration.duration || Infinity];
  const value = roundTime(clamp(time, minimum, maximum));
  if (Number.isNaN(value)) return showFields();
  const changes = [[segment, { [edge]: value }]];
  if (isAdjacent && (isStart ? value < neighbor.end : value > neighbor.start)) {
    changes.push([neighbor, { [isStart ? "end" : "start"]: value }]);
  }
  editSegments(changes);
}

export function playFromCursor() {
  playFrom((findWord(activeSegment, textInput.selectionStart) ?? activeSegment).start);
}

export function selectNextDoubtfulWord() {
  const index = segments.indexOf(activeSegment);
  // The active segment comes first from the cursor on, and last in full.
  for (const [step, segment] of [...segments.slice(index), ...segments.slice(0, index + 1)].entries()) {
    const offset = step ? 0 : textInput.selectionEnd;
    const word = listWords(segment).find((candidate) => candidate.offset >= offset && isDoubtful(segment, candidate));
    if (!word) continue;
    activateSegment(segment, { from: word.offset, to: word.endOffset });
    return playFrom(Math.max(word.start - 0.5, segment.start));
  }
}
