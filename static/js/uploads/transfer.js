// Sends files in chunks, and repeats a request until the server has answered it.

const REQUEST_TIMEOUT = 120_000;
const MAX_RETRY_DELAY = 10_000;
const MIN_CHUNK_SIZE = 64 * 1024;
const MAX_CHUNK_SIZE = 16 * 1024 * 1024;
// A dropped connection loses one chunk, so a chunk takes about this many milliseconds on any link.
const CHUNK_DURATION = 2000;

const warning = document.getElementById("transfer-warning");
const errorMessage = document.getElementById("transfer-error");
let chunkSize = 4 * MIN_CHUNK_SIZE;
let maxChunkSize = MAX_CHUNK_SIZE;

export function showMessage(element, text) {
  element.hidden = !text;
  if (element.textContent !== text) element.textContent = text;
}

export function showError(error) {
  showMessage(errorMessage, error?.message ?? "");
}

export function fillFormat(element, values) {
  element.textContent = element.dataset.format.replace(/\{(\w+)\}/g, (_, name) => values[name]);
}

export function formatClockTime(seconds) {
  const [hours, minutes, rest] = [seconds / 3600, (seconds / 60) % 60, seconds % 60].map(Math.floor);
  const pad = (number) => String(number).padStart(2, "0");
  return hours ? `${hours}:${pad(minutes)}:${pad(rest)}` : `${minutes}:${pad(rest)}`;
}

function preventUnload(event) {
  event.preventDefault();
}

export function guardUnload(isGuarded) {
  (isGuarded ? addEventListener : removeEventListener)("beforeunload", preventUnload);
}

/** Returns the JSON answer. `getBody` is called for each attempt. Throws only if the server refuses. */
async function sendRequest(url, method, getBody) {
  for (let delay = 500; ; delay = Math.min(2 * delay, MAX_RETRY_DELAY)) {
    // Logging in again changes the token, so it is read for each attempt.
    const headers = { "X-CSRFToken": document.cookie.match(/(?:^|; )csrftoken=([^;]*)/)?.[1] ?? "" };
    const options = { method, headers, body: getBody(), redirect: "manual", signal: AbortSignal.timeout(REQUEST_TIMEOUT) };
    const response = await fetch(url, options).catch(() => null);
    const answer = await response?.json().catch(() => null);
    const isLoggedOut = response?.type === "opaqueredirect" || response?.status === 403;
    // A proxy may allow only smaller bodies.
    const mayShrink = response?.status === 413 && method === "PUT" && chunkSize > MIN_CHUNK_SIZE;
    if (answer && (response.ok || response.status === 409)) {
      showMessage(warning, "");
      return answer;
    }
    if (response?.status >= 400 && response.status < 500 && !isLoggedOut && !mayShrink && ![408, 429].includes(response.status)) {
      showMessage(warning, "");
      throw new Error(answer?.error ?? `${errorMessage.dataset.refused} (${response.status})`);
    }
    if (mayShrink) maxChunkSize = Math.max(Math.floor(chunkSize / 2), MIN_CHUNK_SIZE);
    chunkSize = Math.max(Math.floor(chunkSize / 2), MIN_CHUNK_SIZE);
    if (mayShrink) continue;
    showMessage(warning, answer?.error ?? warning.dataset[isLoggedOut ? "loggedOut" : "offline"]);
    await new Promise((resolve) => setTimeout(resolve, delay));
  }
}

/** Returns the transfer's `url`, and the `offsets` at which its files continue. */
export function startTransfer(form, values) {
  const body = new URLSearchParams({ ...Object.fromEntries(new FormData(form)), ...values });
  return sendRequest(form.action, "POST", () => body);
}

/** Sends the start of `blob`, which belongs at `offset`, and returns the offset that the server has reached. */
export async function sendChunk(url, index, offset, blob) {
  // Reading first tells a file that was changed or unplugged from a lost connection.
  const content = await blob.slice(0, chunkSize).arrayBuffer();
  let startTime;
  const answer = await sendRequest(`${url}?index=${index}&offset=${offset}`, "PUT", () => {
    startTime = performance.now();
    return new Blob([new Uint8Array(content, 0, Math.min(content.byteLength, chunkSize))]);
  });
  if (content.byteLength >= chunkSize) {
    const factor = Math.min(CHUNK_DURATION / (performance.now() - startTime), 4);
    chunkSize = Math.min(Math.max(Math.floor(chunkSize * factor), MIN_CHUNK_SIZE), maxChunkSize);
  }
  return answer.offset;
}

export function finishTransfer(url) {
  return sendRequest(url, "POST", () => null);
}

document.getElementById("conclusion-form").addEventListener("submit", (event) => {
  const { question } = event.submitter.dataset;
  if (question && !confirm(question)) event.preventDefault();
});
