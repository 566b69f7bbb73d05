// The recording page: hits, chapters, shared ranges and keyboard shortcuts.

import "./dialogs.js";
import { bindHitControls, hitLinks, isPlainClick, playHit } from "./hits.js";
import { audio, changeSpeed, getTime, play, player, playFrom, skipBy, SKIP_DURATION, togglePlayback } from "./player.js";
import { openRequestedRange } from "./timeline.js";
import { getSelectedRange, scrollToCurrentWord, setFollowing } from "./transcript.js";

// Seconds into a hit within which "previous" goes to the hit before it.
const RESTART_DURATION = 3;
const SHORTCUT_STORAGE_KEY = "raadi-shortcuts";

const shortcutSwitch = document.querySelector("#shortcut-switch");
let requestedRange = null;

function playAdjacentHit(step) {
  const getStart = (link) => Number(link.dataset.playStart);
  const link =
    step > 0
      ? hitLinks.find((other) => getStart(other) > getTime() + 0.05 || (audio.paused && !getTime()))
      : hitLinks.filter((other) => getStart(other) < getTime() - RESTART_DURATION).pop();
  if (!link) return;
  playHit(link);
  setFollowing(true);
  scrollToCurrentWord();
}

function playRequestedRange() {
  requestedRange = openRequestedRange();
  if (!requestedRange) return;
  play();
  scrollToCurrentWord();
}

/** The selected words come first, then a shared range that is still playing, then the position. */
function formatSharedTime() {
  const time = getTime();
  const isInRange = requestedRange?.[1] < Infinity && requestedRange[0] - 0.1 <= time && time <= requestedRange[1] + 0.3;
  const range = getSelectedRange() ?? (isInRange ? requestedRange : [time]);
  return range.map((seconds) => Number(seconds.toFixed(2))).join();
}

// Letters go by event.code, which an Arabic keyboard layout leaves unchanged.
const SHORTCUTS = {
  Space: togglePlayback,
  KeyK: togglePlayback,
  KeyJ: () => skipBy(-SKIP_DURATION),
  KeyL: () => skipBy(SKIP_DURATION),
  KeyP: () => playAdjacentHit(-1),
  KeyN: () => playAdjacentHit(1),
  KeyF: () => document.querySelector("#find-input")?.focus(),
  "-": () => changeSpeed(-1),
  "+": () => changeSpeed(1),
};

addEventListener("keydown", (event) => {
  const action = SHORTCUTS[event.code] ?? SHORTCUTS[event.key];
  const isTyping = event.target.closest("input:not([type=range], [type=checkbox]), textarea, select, dialog");
  const isActivating = event.code === "Space" && event.target.matches("button, summary, [type=checkbox]");
  if (!action || !shortcutSwitch.checked || isTyping || isActivating || event.ctrlKey || event.metaKey || event.altKey) return;
  event.preventDefault();
  action();
});

try {
  shortcutSwitch.checked = localStorage.getItem(SHORTCUT_STORAGE_KEY) !== "false";
  shortcutSwitch.addEventListener("change", () => localStorage.setItem(SHORTCUT_STORAGE_KEY, shortcutSwitch.checked));
} catch {
  // The browser blocks storage, so the choice lasts for this page.
}

for (const link of document.querySelectorAll("a[data-dialog]")) {
  link.addEventListener("click", () => (link.search = `t=${formatSharedTime()}`));
}

document.querySelector(".chapters")?.addEventListener("click", (event) => {
  const link = event.target.closest("a");
  if (!link || !isPlainClick(event)) return;
  event.preventDefault();
  playFrom(Number(link.dataset.start));
  setFollowing(true);
  scrollToCurrentWord();
});

// The correction form has a player of its own.
addEventListener("play", (event) => event.target !== audio && audio.pause(), true);
bindHitControls(playAdjacentHit);
// A clicked list of hits must stay in view for the next click.
player.addEventListener("hitchange", () => setFollowing(false));
addEventListener("hashchange", () => location.hash.includes("t=") && playRequestedRange());
playRequestedRange();
