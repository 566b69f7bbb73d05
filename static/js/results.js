// Plays a hit without leaving the results page.

import { handleHitClicks, playFrom, player } from "./player.js";

const title = player.querySelector(".player-title");

handleHitClicks((link, seconds) => {
  const result = link.closest(".result");
  title.textContent = result.querySelector("h2").textContent;
  title.href = link.href;
  playFrom(seconds, result.dataset.audioUrl);
});
