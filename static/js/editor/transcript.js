// The transcript as this page knows it: the saved segments, and drafts of the unsaved changes.
//
// A draft replaces its `bases`, which are saved segments, with its `segments`. Each change writes it to
// local storage, where it stays until the server has confirmed it.

import { configuration } from "./page.js";
import { hasOverlap } from "./times.js";

export const segments = []; // In order of time.
export const drafts = new Set();
export const annotations = { redactions: [], chapters: [] };

// "order": segments were added, removed or moved. "segment": one changed. "draft": a draft changed.
// "annotations": redactions or chapters changed. Other modules publish "activation", "selection", "position"
// and "save".
const events = new EventTarget();

export const subscribe = (type, listener) => events.addEventListener(type, ({ detail }) => listener(detail));
export const publish = (type, detail) => events.dispatchEvent(new CustomEvent(type, { detail }));

// Not randomUUID, which is missing on plain HTTP.
export const generateKey = () => crypto.getRandomValues(new Uint32Array(3)).join("-");
export const isBlank = ({ id, draft }) => !id && !draft;
export const getBase = ({ id, start, end }) => ({ id, start, end });

/** Return the segment at `time`, or else the first later one, or else the last. */
export function findSegment(time) {
  const containing = segments.findLast((segment) => segment.start <= time + 0.001 && time < segment.end);
  return containing ?? segments.find((segment) => segment.start >= time) ?? segments.at(-1);
}

export function getNeighbor(segment, step) {
  return segments[segments.indexOf(segment) + step];
}

/** Add a segment that is saved only once it is edited. */
export function addBlankSegment(values) {
  const segment = { id: null, text: "", state: "corrected", words: [], has_word_times: false, ...values };
  replaceSegments([], [segment]);
  return segment;
}

export function replaceSegments(removed, added) {
  if (!removed.length && !added.length) return;
  const removedSet = new Set(removed);
  const kept = segments.filter((segment) => !removedSet.has(segment));
  segments.length = 0;
  for (const segment of kept.concat(added)) segments.push(segment);
  sortSegments();
}

/** Apply `[segment, values]` pairs and remove `removed`, as one change. */
export function editSegments(changes, removed = []) {
  const draft = joinDrafts([...changes.map(([segment]) => segment), ...removed]);
  draft.segments = draft.segments.filter((segment) => !removed.includes(segment));
  for (const [segment, values] of changes) {
    Object.assign(segment, { state: segment.state === "output" ? "corrected" : segment.state }, values);
    publish("segment", segment);
  }
  replaceSegments(removed, []);
  if (changes.some(([, values]) => "start" in values)) sortSegments();
  Object.assign(draft, { isDirty: true, error: null });
  storeDraft(draft);
}

export function storeDraft(draft) {
  drafts.add(draft);
  try {
    const omitCycle = (name, value) => (name === "draft" ? undefined : value);
    localStorage.setItem(configuration.storagePrefix + draft.key, JSON.stringify(draft, omitCycle));
  } catch {
    // Storage is full or disabled. The draft is still sent, and leaving the page before that asks first.
  }
  publish("draft");
}

export function deleteDraft(draft) {
  drafts.delete(draft);
  for (const segment of draft.segments) segment.draft = null;
  getStorage()?.removeItem(configuration.storagePrefix + draft.key);
  publish("draft");
}

/** Drop the draft's segments that overlap `spans`. The caller then reloads the saved ones. */
export function discardChanges(draft, spans) {
  const discarded = draft.segments.filter((segment) => spans.some((span) => hasOverlap(segment, span)));
  draft.segments = draft.segments.filter((segment) => !discarded.includes(segment));
  draft.bases = draft.bases.filter((base) => !discarded.some((segment) => hasOverlap(segment, base)));
  Object.assign(draft, { conflict: null, error: null });
  if (draft.segments.length) storeDraft(draft);
  else deleteDraft(draft);
  replaceSegments(discarded, []);
}

export function restoreDrafts() {
  for (const [name, value] of Object.entries(getStorage() ?? {})) {
    if (!name.startsWith(configuration.storagePrefix)) continue;
    const draft = { ...JSON.parse(value), conflict: null, error: null };
    for (const segment of draft.segments) segment.draft = draft;
    drafts.add(draft);
  }
  replaceSegments([], [...drafts].flatMap((draft) => draft.segments));
}

/** Add the `received` segments that no draft replaces, and remove the saved ones that `isRemoved(id)`. */
export function mergeSavedSegments(received, isRemoved) {
  const baseIds = new Set([...drafts].flatMap((draft) => draft.bases.map((base) => base.id)));
  const saved = segments.filter((segment) => segment.id && !segment.draft);
  const knownIds = new Set(saved.map((segment) => segment.id));
  replaceSegments(
    saved.filter((segment) => baseIds.has(segment.id) || isRemoved(segment.id)),
    received.filter((segment) => !baseIds.has(segment.id) && !knownIds.has(segment.id)),
  );
}

function joinDrafts(members) {
  const [existing, ...others] = new Set(members.map((segment) => segment.draft).filter(Boolean));
  const draft = existing ?? { key: generateKey(), bases: [], segments: [], overriddenIds: [] };
  for (const other of others) {
    draft.bases.push(...other.bases);
    draft.request ??= other.request;
    deleteDraft(other);
    for (const segment of other.segments) addMember(draft, segment);
  }
  for (const segment of members.filter((member) => !member.draft)) {
    if (segment.id) draft.bases.push(getBase(segment));
    addMember(draft, segment);
  }
  return draft;
}

function addMember(draft, segment) {
  segment.key ??= generateKey();
  segment.draft = draft;
  draft.segments.push(segment);
}

function sortSegments() {
  segments.sort((first, second) => first.start - second.start);
  publish("order");
}

function getStorage() {
  try {
    return localStorage;
  } catch {
    return null;
  }
}
