// Plays hits in place, and saves a librarian's judgments of them without leaving the page.
//
// `player` dispatches "hitchange" with the link that starts to play.

import { setMediaAction } from "./media_session.js";
import { audio, playFrom, player, selectTrack } from "./player.js";

export const hitLinks = [...document.querySelectorAll("a[data-play-start]")];
export let activeLink = null;

/** A modified click keeps the link's own behavior, such as opening a tab. */
export function isPlainClick(event) {
  return !(event.ctrlKey || event.metaKey || event.shiftKey || event.altKey);
}

export function playHit(link, end = Infinity) {
  selectTrack(link.closest("[data-audio-url]"));
  playFrom(Number(link.dataset.playStart), end);
  setActiveLink(link);
  player.dispatchEvent(new CustomEvent("hitchange", { detail: link }));
}

export function setActiveLink(link) {
  activeLink?.classList.remove("is-playing");
  activeLink = link;
  showState();
}

/** Make the player's buttons and the media keys call `playAdjacentHit(step)`, with a step of 1 or -1. */
export function bindHitControls(playAdjacentHit) {
  if (!hitLinks.length) return;
  for (const button of player.querySelectorAll("[data-hit-step]")) {
    button.hidden = false;
    button.addEventListener("click", () => playAdjacentHit(Number(button.dataset.hitStep)));
  }
  setMediaAction("previoustrack", () => playAdjacentHit(-1));
  setMediaAction("nexttrack", () => playAdjacentHit(1));
}

function showState() {
  activeLink?.classList.toggle("is-playing", !audio.paused);
}

for (const type of ["play", "pause", "emptied"]) audio.addEventListener(type, showState);

document.addEventListener("click", (event) => {
  const link = event.target.closest("a[data-play-start]");
  if (!link || !isPlainClick(event)) return;
  event.preventDefault();
  if (link === activeLink && !audio.paused) audio.pause();
  else playHit(link);
});

document.addEventListener("submit", async (event) => {
  const { target: form, submitter } = event;
  if (!form.matches(".judgment")) return;
  event.preventDefault();
  const body = new FormData(form);
  body.set(submitter.name, submitter.value);
  const response = await fetch(form.action, { method: "POST", body, headers: { Accept: "text/plain" } }).catch(() => null);
  // An expired session redirects to the login page.
  const isSaved = response?.status === 204;
  form.querySelector("output").textContent = isSaved ? submitter.dataset.savedMessage : form.dataset.errorMessage;
  if (isSaved) form.closest(".hit").classList.toggle("is-rejected", submitter.value === "reject");
});
