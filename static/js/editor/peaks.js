// Loads waveform peaks in tiles, as the view needs them.

import { configuration, sendRequest } from "./page.js";

export const PEAK_RATE = 125; // Per second, as stored.
const TILE_DURATION = 60;
const TILE_SIZE = PEAK_RATE * TILE_DURATION;
const OVERVIEW_SIZE = 1000;
const RETRY_DELAY = 5000;
const tiles = new Map(); // By URL. A tile that is loading is null.

/** Return the tile, or null while it loads, after which `onLoad` is called. */
function getTile(start, end, count, onLoad) {
  const url = `peaks/?start=${start}&end=${end}&count=${count}`;
  if (!tiles.has(url)) {
    tiles.set(url, null);
    sendRequest(url)
      .then((response) => (response.ok ? response.arrayBuffer() : Promise.reject()))
      .then((buffer) => tiles.set(url, new Uint8Array(buffer)) && onLoad())
      .catch(() => setTimeout(() => tiles.delete(url), RETRY_DELAY));
  }
  return tiles.get(url);
}

export function getOverviewPeaks(onLoad) {
  return getTile(0, configuration.duration, OVERVIEW_SIZE, onLoad) ?? new Uint8Array(1);
}

/** Return the peaks from `start` to `end` seconds. Those that are still loading are 0. */
export function getPeaks(start, end, onLoad) {
  const firstIndex = Math.floor(start * PEAK_RATE);
  const peaks = new Uint8Array(Math.ceil((end - start) * PEAK_RATE));
  for (let index = Math.floor(firstIndex / TILE_SIZE); index * TILE_DURATION < end; index++) {
    const tile = getTile(index * TILE_DURATION, (index + 1) * TILE_DURATION, TILE_SIZE, onLoad);
    const offset = index * TILE_SIZE - firstIndex;
    if (tile && offset < peaks.length) peaks.set(tile.subarray(Math.max(-offset, 0), peaks.length - offset), Math.max(offset, 0));
  }
  return peaks;
}
