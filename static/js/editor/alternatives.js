// Offers the decoder's alternatives for the machine-decoded word at the cursor.

import { activeSegment, replaceText, textInput } from "./active_segment.js";
import { createElement, getElement, sendRequest } from "./page.js";
import { subscribe } from "./transcript.js";
import { findWord } from "./words.js";

const REQUEST_DELAY = 120; // Milliseconds for which the cursor must rest in a word.
const container = getElement("alternatives");
let currentKey = null;
let timer = null;

export function chooseAlternative(index) {
  container.children[index]?.click();
}

function findDecodedWord() {
  const word = activeSegment && findWord(activeSegment, textInput.selectionStart);
  return word?.confidence < 1 ? word : null;
}

function followCursor() {
  const word = findDecodedWord();
  const key = word && `${word.start} ${word.text}`;
  if (key === currentKey) return;
  currentKey = key;
  clearTimeout(timer);
  container.replaceChildren();
  if (word) timer = setTimeout(showAlternatives, REQUEST_DELAY, word, key);
}

async function showAlternatives(word, key) {
  const url = `alternatives/?time=${(word.start + word.end) / 2}`;
  const { alternatives } = await sendRequest(url).then((response) => response.json()).catch(() => ({ alternatives: [] }));
  if (key !== currentKey) return;
  container.replaceChildren(...alternatives.map((text, index) => {
    const button = createElement("button", text, "small");
    button.prepend(createElement("kbd", index + 1));
    button.title = `Alt+${index + 1}`;
    button.addEventListener("click", () => {
      const { offset, endOffset } = findDecodedWord();
      replaceText(offset, endOffset, text);
    });
    return button;
  }));
}

subscribe("selection", followCursor);
subscribe("segment", (segment) => segment === activeSegment && followCursor());
