// Sends drafts to the server and receives other people's changes, one request at a time.

import { sendRequest } from "./page.js";
import {
  annotations, deleteDraft, drafts, generateKey, getBase, mergeSavedSegments, publish, storeDraft, subscribe,
} from "./transcript.js";

const SAVE_DELAY = 1000; // Milliseconds without a change.
const MAX_SAVE_DELAY = 10_000;
const POLL_INTERVAL = 4000;

export let connectionState = "loading"; // Or "online", "offline" or "denied".
let lastId = 0;
let timer = null;
let lastRunTime = 0;
let queue = Promise.resolve();

class DeniedError extends Error {}

/** Save every draft now, then load changes. The promise never rejects. */
export function synchronize({ isFullReload = false } = {}) {
  clearTimeout(timer);
  lastRunTime = performance.now();
  queue = queue.then(async () => {
    if (isFullReload) lastId = 0;
    try {
      // A request whose outcome is unknown is repeated unchanged before any other.
      for (const draft of [...drafts].filter((candidate) => candidate.request)) await saveDraft(draft);
      for (const draft of [...drafts]) if (isSavable(draft)) await saveDraft(draft);
      if (!document.hidden || connectionState !== "online") await loadChanges();
      connectionState = "online";
    } catch (error) {
      connectionState = error instanceof DeniedError ? "denied" : "offline";
    }
    publish("draft");
  });
  return queue;
}

function isSavable(draft) {
  return drafts.has(draft) && draft.isDirty && !draft.conflict && !draft.error;
}

function scheduleRun() {
  const isDue = connectionState === "online" && [...drafts].some(isSavable);
  const delay = Math.min(isDue ? SAVE_DELAY : POLL_INTERVAL, lastRunTime + MAX_SAVE_DELAY - performance.now());
  clearTimeout(timer);
  timer = setTimeout(synchronize, delay);
}

function buildRequest(draft) {
  const body = {
    change_id: generateKey(),
    replaced_ids: draft.bases.map((base) => base.id),
    overridden_ids: draft.overriddenIds,
    segments: draft.segments.map(({ start, end, text, speaker, language, state }) => (
      { start, end, text, speaker, language, is_reviewed: state === "reviewed" }
    )),
  };
  return { body, keys: draft.segments.map((segment) => segment.key) };
}

async function saveDraft(sentDraft) {
  if (!sentDraft.request) {
    Object.assign(sentDraft, { request: buildRequest(sentDraft), isDirty: false });
    storeDraft(sentDraft);
  }
  const { request } = sentDraft;
  const response = await sendRequest("save/", JSON.stringify(request.body));
  const content = await readResponse(response, [200, 400, 409]);
  // Meanwhile the draft may have been joined with another.
  const draft = [...drafts].find((candidate) => candidate.request === request);
  if (!draft) return;
  draft.request = null;
  if (response.ok) return applySave(draft, request, content);
  Object.assign(draft, { isDirty: true, error: content.error, conflict: response.status === 409 ? content : null });
  storeDraft(draft);
}

function applySave(draft, request, content) {
  const segmentsByKey = new Map(draft.segments.map((segment) => [segment.key, segment]));
  const replacedIds = new Set(request.body.replaced_ids);
  const saved = content.segments.slice(0, request.keys.length);
  draft.bases = [...draft.bases.filter((base) => !replacedIds.has(base.id)), ...saved.map(getBase)];
  saved.forEach(({ id, words, has_word_times }, index) => {
    const segment = segmentsByKey.get(request.keys[index]);
    // The text stays as typed, with any trailing space.
    if (segment) publish("segment", Object.assign(segment, { id }, draft.isDirty ? {} : { words, has_word_times }));
  });
  const removedIds = new Set(content.removed_ids);
  mergeSavedSegments(content.segments, (id) => removedIds.has(id));
  if (draft.isDirty) storeDraft(draft);
  else deleteDraft(draft);
  publish("save");
}

async function loadChanges() {
  const content = await readResponse(await sendRequest(`segments/?after=${lastId}`), [200]);
  const ids = new Set(content.ids);
  lastId = content.ids.reduce((first, second) => Math.max(first, second), lastId);
  const received = { redactions: content.redactions.map(([start, end]) => ({ start, end })), chapters: content.chapters };
  const hasChanged = JSON.stringify(received) !== JSON.stringify(annotations);
  Object.assign(annotations, received);
  if (hasChanged) publish("annotations");
  mergeSavedSegments(content.segments, (id) => !ids.has(id));
}

function readResponse(response, expectedStatuses) {
  if (response.type === "opaqueredirect" || [403, 404].includes(response.status)) throw new DeniedError();
  if (!expectedStatuses.includes(response.status)) throw new Error(`unexpected status ${response.status}`);
  return response.json();
}

subscribe("draft", scheduleRun);
addEventListener("online", () => synchronize());
document.addEventListener("visibilitychange", () => synchronize());
addEventListener("beforeunload", (event) => {
  if (!drafts.size) return;
  synchronize();
  event.preventDefault();
});
