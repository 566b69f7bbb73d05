// Shows whether changes are saved, and asks what to do about a conflict or a refusal.

import { connectionState, synchronize } from "./autosave.js";
import { getElement } from "./page.js";
import { formatTime, hasOverlap } from "./times.js";
import { discardChanges, drafts, storeDraft, subscribe } from "./transcript.js";

const TONES = { saved: "success", offline: "warning", denied: "error", blocked: "error" };
const status = getElement("save-status");

const findConflict = () => [...drafts].find((draft) => draft.conflict);
const findRefusal = () => [...drafts].find((draft) => draft.error);
const joinTexts = (segments) => segments.map(({ speaker, text }) => (speaker ? `${speaker}: ${text}` : text)).join(" ¶ ");

/** Screen readers announce a live region whenever it is written, even with the same text. */
function setText(id, text) {
  if (getElement(id).textContent !== text) getElement(id).textContent = text;
}

function setTimeLink(id, segment) {
  setText(id, formatTime(segment.start));
  getElement(id).hash = `t=${segment.start}`;
}

function showStatus() {
  const [conflicting, refused] = [findConflict(), findRefusal()];
  let state = drafts.size ? "saving" : "saved";
  if (connectionState !== "online") state = connectionState;
  else if (conflicting || refused) state = "blocked";
  setText("save-status", status.dataset[state]);
  status.className = `badge ${TONES[state] ?? ""}`;
  status.dataset.state = state;
  getElement("conflict").hidden = !conflicting;
  getElement("refusal").hidden = !refused;
  if (conflicting) {
    const theirs = conflicting.conflict.segments;
    const mine = conflicting.segments.filter((segment) => theirs.some((other) => hasOverlap(segment, other)));
    setTimeLink("conflict-time", mine[0] ?? theirs[0]);
    setText("conflict-authors", conflicting.conflict.authors.map((author) => `(${author})`).join(" "));
    setText("conflict-theirs", joinTexts(theirs));
    setText("conflict-mine", joinTexts(mine));
  }
  if (refused) {
    setTimeLink("refusal-time", refused.segments[0]);
    setText("refusal-text", refused.error);
  }
}

function discardAndReload(draft, spans) {
  discardChanges(draft, spans);
  synchronize({ isFullReload: true });
}

subscribe("draft", showStatus);
getElement("keep-mine").addEventListener("click", () => {
  const draft = findConflict();
  storeDraft(Object.assign(draft, { overriddenIds: draft.conflict.segments.map(({ id }) => id), conflict: null }));
  synchronize();
});
getElement("keep-theirs").addEventListener("click", () => discardAndReload(findConflict(), findConflict().conflict.segments));
getElement("discard").addEventListener("click", () => discardAndReload(findRefusal(), findRefusal().segments));
