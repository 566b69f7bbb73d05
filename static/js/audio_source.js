// Loads a recording into an audio element so that sound starts one round trip after the request.
//
// Left to itself, a browser reads the start of the file before it seeks, and then downloads minutes of audio.
// The frames have a constant size, so this module computes the byte range of a time instead.

const CONTENT_TYPE = "audio/mpeg";
// The Info frame and one frame of encoder delay precede time 0.
const LEADING_FRAME_COUNT = 2;
// Seconds. The buffer grows with the time listened, so sampling many hits transfers little.
const REQUEST_DURATION = 15;
const MIN_BUFFER_DURATION = 10;
const MAX_BUFFER_DURATION = 120;
const RETRY_DELAYS_MS = [500, 2000, 5000, 10000];

/**
 * Load `track` ({url, duration, frameDuration, frameSize}) from `start` seconds.
 *
 * In the returned source, `offset + audio.currentTime` is the time in the recording once the metadata has
 * loaded, and `covers(seconds)` tells whether the element can seek there. `isNewPlay` counts a play.
 */
export function openSource(audio, track, start, { isNewPlay, onError }) {
  return window.MediaSource?.isTypeSupported(CONTENT_TYPE)
    ? openRangeSource(audio, track, start, isNewPlay, onError)
    : openOffsetSource(audio, track, start, isNewPlay);
}

/** The server sends a file that begins at `start`. */
function openOffsetSource(audio, track, start, isNewPlay) {
  audio.src = `${track.url}?start=${start.toFixed(3)}${isNewPlay ? "" : "&play=0"}`;
  return {
    offset: start,
    covers: (seconds) => seconds >= start && isBuffered(audio, seconds - start),
    close: () => unload(audio),
  };
}

function openRangeSource(audio, track, start, isNewPlay, onError) {
  const controller = new AbortController();
  const { signal } = controller;
  const mediaSource = new MediaSource();
  const objectUrl = URL.createObjectURL(mediaSource);
  // A frame's sound overlaps the previous frame's, so decoding begins one frame early.
  const firstFrame = Math.max(Math.floor(start / track.frameDuration) - 1, 0);
  const requestSize = Math.round(REQUEST_DURATION / track.frameDuration) * track.frameSize;
  let byteOffset = (firstFrame + LEADING_FRAME_COUNT) * track.frameSize;
  let fileSize = Infinity;
  let query = isNewPlay ? "?play=1" : "";

  const getLoadedEnd = () => (byteOffset / track.frameSize - LEADING_FRAME_COUNT) * track.frameDuration;

  function isBufferFull() {
    const listenedDuration = Math.max(audio.currentTime - start, 0);
    const targetDuration = Math.min(MIN_BUFFER_DURATION + listenedDuration, MAX_BUFFER_DURATION);
    return getLoadedEnd() - start - listenedDuration > targetDuration * audio.playbackRate;
  }

  /** Return false if the server refuses the request, and throw if a retry may succeed. */
  async function appendRange(buffer) {
    const headers = { Range: `bytes=${byteOffset}-${byteOffset + requestSize - 1}` };
    const response = await fetch(track.url + query, { headers, signal, cache: "no-store" });
    if (response.status >= 500) throw new Error(`status=${response.status}`);
    if (response.status !== 206) return false;
    query = "";
    fileSize = Number(response.headers.get("Content-Range").split("/")[1]);
    const reader = response.body.getReader();
    for (let chunk = await reader.read(); !chunk.done; chunk = await reader.read()) {
      buffer.appendBuffer(chunk.value);
      byteOffset += chunk.value.length;
      await waitForEvent(buffer, "updateend", signal);
    }
    return true;
  }

  async function fillBuffer() {
    await waitForEvent(mediaSource, "sourceopen", signal);
    mediaSource.duration = track.duration;
    const buffer = mediaSource.addSourceBuffer(CONTENT_TYPE);
    buffer.timestampOffset = firstFrame * track.frameDuration;
    let failureCount = 0;
    while (byteOffset < fileSize) {
      while (isBufferFull()) await waitForEvent(audio, "timeupdate", signal);
      try {
        if (!(await appendRange(buffer))) return onError();
        failureCount = 0;
      } catch (error) {
        if (signal.aborted || failureCount === RETRY_DELAYS_MS.length) throw error;
        await new Promise((resolve) => setTimeout(resolve, RETRY_DELAYS_MS[failureCount++]));
      }
    }
    mediaSource.endOfStream();
  }

  audio.src = objectUrl;
  audio.addEventListener("loadedmetadata", () => (audio.currentTime = start), { signal });
  fillBuffer().catch(() => signal.aborted || onError());
  return {
    offset: 0,
    // The first frames may still be arriving when the element seeks to `start`.
    covers: (seconds) => isBuffered(audio, seconds) || (audio.seeking && Math.abs(seconds - start) < 0.01),
    close() {
      controller.abort();
      unload(audio);
      URL.revokeObjectURL(objectUrl);
    },
  };
}

function isBuffered({ buffered }, seconds) {
  for (let index = 0; index < buffered.length; index++) {
    if (buffered.start(index) <= seconds && seconds <= buffered.end(index)) return true;
  }
  return false;
}

function unload(audio) {
  audio.removeAttribute("src");
  audio.load();
}

/** The promise stays pending once `signal` is aborted. */
function waitForEvent(target, type, signal) {
  return new Promise((resolve) => target.addEventListener(type, resolve, { once: true, signal }));
}
