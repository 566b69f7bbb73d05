// The page's one audio element, and the hit links that play through it.

export const player = document.querySelector(".player");
export const audio = player.querySelector("audio");
const errorMessage = player.querySelector(".player-error");

let activeLink = null;

/** Play `url`, or the current source, from `seconds`. */
export function playFrom(seconds, url = audio.src) {
  const source = new URL(url, location.href).href.split("#")[0];
  if (audio.src.split("#")[0] === source && audio.readyState >= audio.HAVE_METADATA && !audio.error) {
    audio.currentTime = seconds;
  } else {
    // Safari ignores currentTime until the metadata has loaded, but it honors a media fragment.
    audio.src = `${source}#t=${seconds}`;
  }
  setActiveLink(null);
  player.hidden = false;
  errorMessage.hidden = true;
  // A rejection means that a later click interrupted this one, or that the error event is about to fire.
  audio.play().catch(() => {});
}

/** A modified click keeps the link's own behavior, such as opening a tab. */
export function isPlainClick(event) {
  return !(event.ctrlKey || event.metaKey || event.shiftKey || event.altKey);
}

/** Call `playHit(link, seconds)` on a click on a hit. A click on the playing hit pauses it. */
export function handleHitClicks(playHit) {
  document.addEventListener("click", (event) => {
    const link = event.target.closest("a[data-play-start]");
    if (!link || !isPlainClick(event)) return;
    event.preventDefault();
    if (link === activeLink && !audio.paused) {
      audio.pause();
    } else {
      playHit(link, Number(link.dataset.playStart));
      setActiveLink(link);
    }
  });
}

function setActiveLink(link) {
  activeLink?.classList.remove("is-playing");
  activeLink = link;
  showPlaybackState();
}

function showPlaybackState() {
  activeLink?.classList.toggle("is-playing", !audio.paused);
}

audio.addEventListener("play", showPlaybackState);
audio.addEventListener("pause", showPlaybackState);
audio.addEventListener("error", () => {
  errorMessage.hidden = false;
  setActiveLink(null);
});
