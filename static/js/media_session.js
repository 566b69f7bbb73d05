// Connects the player to the lock screen, the notification area and media keys.

import { audio, getTime, play, player, seekTo, skipBy, SKIP_DURATION, track } from "./player.js";

const session = navigator.mediaSession;

export function setMediaAction(action, handler) {
  try {
    session?.setActionHandler(action, handler);
  } catch {
    // A browser throws for an action that it lacks.
  }
}

function showTrack() {
  if (!session || !track) return;
  session.metadata = new MediaMetadata({
    title: track.title,
    artist: player.dataset.siteName,
    album: track.collection,
    artwork: [{ src: player.dataset.artworkUrl, sizes: "512x512", type: "image/png" }],
  });
}

/** The element's own time and duration are wrong for a source that begins within the recording. */
function showPosition() {
  const { duration } = track;
  session?.setPositionState?.({ duration, position: Math.min(getTime(), duration), playbackRate: audio.playbackRate });
}

setMediaAction("play", play);
setMediaAction("pause", () => audio.pause());
setMediaAction("seekto", ({ seekTime }) => seekTo(seekTime));
setMediaAction("seekbackward", ({ seekOffset }) => skipBy(-(seekOffset ?? SKIP_DURATION)));
setMediaAction("seekforward", ({ seekOffset }) => skipBy(seekOffset ?? SKIP_DURATION));
player.addEventListener("trackchange", showTrack);
for (const type of ["playing", "pause", "seeked", "ratechange"]) audio.addEventListener(type, () => track && showPosition());
showTrack();
