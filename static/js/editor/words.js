// Relates a segment's current text to the timed words of its last save.

import { configuration } from "./page.js";

/** Return the words of `segment.text`, with offsets. Words typed since the last save get estimated times. */
export function listWords(segment) {
  const matches = [...segment.text.matchAll(/\S+/g)];
  const saved = segment.words;
  const sharedCount = Math.min(matches.length, saved.length);
  let prefixCount = 0;
  let suffixCount = 0;
  while (prefixCount < sharedCount && matches[prefixCount][0] === saved[prefixCount][0]) prefixCount++;
  while (prefixCount + suffixCount < sharedCount && matches.at(-1 - suffixCount)[0] === saved.at(-1 - suffixCount)[0]) {
    suffixCount++;
  }
  const gapStart = prefixCount ? saved[prefixCount - 1][2] : segment.start;
  const gapEnd = suffixCount ? saved.at(-suffixCount)[1] : segment.end;
  const step = (gapEnd - gapStart) / (matches.length - prefixCount - suffixCount);
  return matches.map(({ 0: text, index: offset }, index) => {
    const estimate = gapStart + (index - prefixCount) * step;
    let word = [text, estimate, estimate + step, 1];
    if (index < prefixCount) word = saved[index];
    else if (index >= matches.length - suffixCount) word = saved.at(index - matches.length);
    return { text, offset, endOffset: offset + text.length, start: word[1], end: word[2], confidence: word[3] };
  });
}

/** The inverse of `listWords`. */
export function packWords(words) {
  return words.map(({ text, start, end, confidence }) => [text, start, end, confidence]);
}

export function isDoubtful(segment, word) {
  return segment.state !== "reviewed" && word.confidence < configuration.uncertainConfidence;
}

/** Return the word that contains or follows `offset`, or else the last one. */
export function findWord(segment, offset) {
  const words = listWords(segment);
  return words.find((word) => offset <= word.endOffset) ?? words.at(-1);
}
