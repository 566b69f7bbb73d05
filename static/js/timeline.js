// Shows the position on the waveform, seeks on a click, and plays the range that the address names.

import { getTime, playFrom, player, seekTo, selectTrack, track } from "./player.js";

const timeline = document.querySelector(".timeline");

/** Return [start, end] of a temporal media fragment (W3C Media Fragments, normal play time), or null. */
function parseFragment(hash) {
  const value = new URLSearchParams(hash.slice(1)).get("t")?.replace(/^npt:/, "");
  if (!value || !/^[\d:.]*(,[\d:.]+)?$/.test(value)) return null;
  const [start, end = Infinity] = value.split(",").map((time) => time.split(":").reduce((sum, part) => sum * 60 + Number(part), 0));
  return start < end && start < track.duration ? [start, end] : null;
}

function setFraction(name, seconds) {
  timeline.style.setProperty(name, Math.min(seconds / track.duration, 1));
}

/** Move to the range in the fragment or, failing that, to the one that the server read. Return it, or null. */
export function openRequestedRange() {
  const { start, end } = timeline.dataset;
  const range = parseFragment(location.hash) ?? (start ? [Number(start), Number(end ?? Infinity)] : null);
  if (!range) return null;
  setFraction("--range-start", range[0]);
  setFraction("--range-end", range[1] < Infinity ? range[1] : range[0]);
  seekTo(...range);
  return range;
}

selectTrack(timeline.closest("[data-audio-url]"));
player.addEventListener("timechange", () => setFraction("--position", getTime()));
timeline.addEventListener("click", (event) => {
  const { left, width } = timeline.getBoundingClientRect();
  playFrom(((event.clientX - left) / width) * track.duration);
});
