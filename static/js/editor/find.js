// Find and replace, in the text or in speakers' names.

import { activateSegment, activeSegment, textInput } from "./active_segment.js";
import { getElement } from "./page.js";
import { editSegments, segments } from "./transcript.js";

// An apostrophe between letters is part of a word, as in Somali "da'ay".
const WORD_START = String.raw`(?<![\p{L}\p{N}\p{M}]['’]?)`;
const WORD_END = String.raw`(?!['’]?[\p{L}\p{N}\p{M}])`;
const form = getElement("find-form");
const { query, replacement, isWholeWord, isCaseSensitive, isSpeaker } = form.elements;
let currentMatch = null;

const getFieldName = () => (isSpeaker.checked ? "speaker" : "text");

function buildPattern() {
  const escaped = query.value.normalize().replace(/[\\^$.*+?()[\]{}|/]/g, "\\$&").replace(/['’]/g, "['’]");
  const source = isWholeWord.checked ? WORD_START + escaped + WORD_END : escaped;
  return new RegExp(source, isCaseSensitive.checked ? "gu" : "giu");
}

function listMatches() {
  if (!query.value) return [];
  const pattern = buildPattern();
  return segments.flatMap((segment, index) => [...segment[getFieldName()].matchAll(pattern)].map(
    (match) => ({ segment, index, from: match.index, to: match.index + match[0].length }),
  ));
}

function showCount() {
  getElement("find-count").textContent = listMatches().length;
}

function selectNextMatch(offset) {
  const activeIndex = segments.indexOf(activeSegment);
  const matches = listMatches();
  const isAhead = ({ index, from }) => index > activeIndex || (index === activeIndex && from >= offset);
  currentMatch = matches.find(isAhead) ?? matches[0];
  if (!currentMatch) return;
  const { segment, from, to } = currentMatch;
  activateSegment(segment, isSpeaker.checked ? { takesFocus: false } : { from, to, takesFocus: false });
  markMatch(isSpeaker.checked ? null : currentMatch);
}

/** A text area without the focus does not show its selection, so the words behind it are marked. */
function markMatch(match) {
  let offset = 0;
  for (const node of textInput.parentElement.querySelector("p").childNodes) {
    const end = offset + node.textContent.length;
    node.classList?.toggle("is-found", Boolean(match) && offset < match.to && match.from < end);
    offset = end;
  }
}

function findNext() {
  selectNextMatch(currentMatch?.segment === activeSegment ? currentMatch.to : 0);
}

function replaceCurrent() {
  const match = listMatches().find(({ segment, from }) => segment === currentMatch?.segment && from === currentMatch.from);
  if (!match) return findNext();
  const text = match.segment[getFieldName()];
  editSegments([[match.segment, { [getFieldName()]: text.slice(0, match.from) + replacement.value + text.slice(match.to) }]]);
  selectNextMatch(match.from + replacement.value.length);
}

function replaceAll() {
  const [name, pattern] = [getFieldName(), buildPattern()];
  const matched = [...new Set(listMatches().map((match) => match.segment))];
  // The function keeps "$&" in the replacement literal.
  const changes = matched.map((segment) => [segment, { [name]: segment[name].replace(pattern, () => replacement.value) }]);
  if (changes.length) editSegments(changes);
}

form.addEventListener("input", showCount);
form.addEventListener("submit", (event) => {
  event.preventDefault();
  ({ next: findNext, replace: replaceCurrent, all: replaceAll })[event.submitter.value]();
  showCount();
});
