// Plays the hits of a results page, one at a time or all in turn.

import { activeLink, bindHitControls, hitLinks, playHit } from "./hits.js";
import { audio, player } from "./player.js";

// Seconds that play after a hit before the next one starts.
const LEAD_OUT = 2;

const title = player.querySelector(".player-title");
const playAllButton = document.querySelector(".play-all");

let sequenceLink = null; // The hit that "Play all matches" last started.

function playAt(index, isSequence) {
  const link = hitLinks[index];
  setSequenceLink(isSequence ? link : null);
  if (!link) return;
  link.closest("details")?.setAttribute("open", "");
  link.scrollIntoView({ block: "nearest" });
  playHit(link, isSequence ? Number(link.dataset.end) + LEAD_OUT : Infinity);
}

function playAdjacentHit(step) {
  const index = hitLinks.indexOf(activeLink) + step;
  if (hitLinks[index]) playAt(index, Boolean(sequenceLink));
}

function setSequenceLink(link) {
  sequenceLink = link;
  playAllButton?.setAttribute("aria-pressed", String(Boolean(link)));
}

bindHitControls(playAdjacentHit);

playAllButton?.addEventListener("click", () => {
  if (!sequenceLink) return playAt(0, true);
  setSequenceLink(null);
  audio.pause();
});

player.addEventListener("rangeend", () => sequenceLink && playAt(hitLinks.indexOf(sequenceLink) + 1, true));

player.addEventListener("hitchange", ({ detail: link }) => {
  if (link !== sequenceLink) setSequenceLink(null);
  title.textContent = link.closest("[data-audio-url]").dataset.title;
  title.href = link.href;
});
