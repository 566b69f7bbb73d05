// The overview of the recording and the zoomed waveform, on which the pointer seeks, selects and retimes.

import { activeSegment } from "./active_segment.js";
import { retimeSegment } from "./commands.js";
import { configuration, getElement } from "./page.js";
import { getOverviewPeaks, getPeaks } from "./peaks.js";
import { goToTime, position } from "./playback.js";
import { Timeline } from "./timeline.js";
import { clamp, formatTime, hasOverlap } from "./times.js";
import { annotations, publish, segments, subscribe } from "./transcript.js";
import { isDoubtful, listWords } from "./words.js";

const EDGE_TOLERANCE = 7; // Pixels.
const DRAG_THRESHOLD = 4;
const TEXT_HEIGHT = 18;
const [MIN_DURATION, INITIAL_DURATION, MAX_DURATION] = [2, 20, 320];
const overview = new Timeline(getElement("overview"));
const view = new Timeline(getElement("waveform"));
const viewMarker = getElement("view-marker");
const totalDuration = Math.max(configuration.duration, 1);
const staleDrawings = new Set();
let selection = null;
let drag = null;

function scheduleDrawing(draw) {
  if (!staleDrawings.size) {
    requestAnimationFrame(() => {
      for (const drawing of staleDrawings) drawing();
      staleDrawings.clear();
    });
  }
  staleDrawings.add(draw);
}

const invalidateView = () => scheduleDrawing(drawView);
const invalidateOverview = () => scheduleDrawing(drawOverview);

function drawOverview() {
  if (!overview.width) return;
  overview.clear();
  overview.drawPeaks(getOverviewPeaks(invalidateOverview), "text-muted", 1, overview.height - 6);
  for (const segment of segments) {
    if (segment.state === "reviewed") overview.fillRange(segment, "success", { top: overview.height - 4, height: 4 });
  }
  drawAnnotations(overview);
}

function drawAnnotations(timeline) {
  for (const redaction of annotations.redactions) timeline.fillRange(redaction, "danger", { alpha: 0.35 });
  for (const time of annotations.chapters) timeline.drawLine(time, "success", 2);
}

function drawView() {
  if (!view.width) return;
  const visible = segments.filter((segment) => hasOverlap(segment, view));
  const active = activeSegment && { ...activeSegment, ...(drag?.edge && { [drag.edge]: drag.time }) };
  view.clear();
  for (const segment of visible) view.fillRange(segment, "surface-muted");
  if (active) view.fillRange(active, "highlight", { alpha: 0.6 });
  for (const segment of visible) view.drawLine(segment.start, "rule", 2);
  view.drawPeaks(getPeaks(view.start, view.end, invalidateView), "link", TEXT_HEIGHT, view.height - 2 * TEXT_HEIGHT);
  drawAnnotations(view);
  if (selection) view.fillRange(selection, "link", { alpha: 0.25 });
  drawLabels(visible);
  if (active) for (const time of [active.start, active.end]) view.drawLine(time, "text-muted", 3);
  view.drawLine(position, "accent", 2);
  viewMarker.style.setProperty("left", `${(100 * view.start) / totalDuration}%`);
  viewMarker.style.setProperty("width", `${(100 * view.duration) / totalDuration}%`);
}

function drawLabels(visible) {
  const step = [1, 2, 5, 10, 30, 60].find((seconds) => (seconds / view.duration) * view.width > 80) ?? 120;
  for (let time = Math.ceil(view.start / step) * step; time < view.end; time += step) {
    view.drawText(formatTime(time), time, 13, "text-muted");
  }
  let minimumX = -Infinity;
  for (const segment of visible) {
    for (const word of listWords(segment)) {
      minimumX = view.drawText(word.text, word.start, view.height - 5, isDoubtful(segment, word) ? "accent" : "text", minimumX);
    }
  }
}

function moveView(start, duration = view.duration) {
  view.duration = Math.min(clamp(duration, MIN_DURATION, MAX_DURATION), totalDuration);
  view.start = clamp(start, 0, totalDuration - view.duration);
  invalidateView();
}

function zoomView(factor, time = clamp(position, view.start, view.end)) {
  const duration = clamp(view.duration * factor, MIN_DURATION, MAX_DURATION);
  moveView(time - ((time - view.start) * duration) / view.duration, duration);
}

function revealRange({ start, end }) {
  if (!drag && (start < view.start || end > view.end)) moveView(start - view.duration / 10);
  invalidateView();
}

function findEdge(event) {
  const x = view.getX(view.getTime(event));
  return activeSegment && ["end", "start"].find((edge) => Math.abs(view.getX(activeSegment[edge]) - x) < EDGE_TOLERANCE);
}

view.canvas.addEventListener("pointerdown", (event) => {
  if (event.button) return;
  view.canvas.setPointerCapture(event.pointerId);
  drag = { edge: findEdge(event), origin: view.getTime(event), time: view.getTime(event), hasMoved: false };
});
view.canvas.addEventListener("pointermove", (event) => {
  view.canvas.classList.toggle("is-on-edge", Boolean(drag ? drag.edge : findEdge(event)));
  if (!drag) return;
  drag.time = clamp(view.getTime(event), 0, totalDuration);
  drag.hasMoved ||= Math.abs(view.getX(drag.time) - view.getX(drag.origin)) > DRAG_THRESHOLD;
  const [start, end] = [Math.min(drag.origin, drag.time), Math.max(drag.origin, drag.time)];
  if (drag.hasMoved && !drag.edge) publish("selection", { start, end, isExplicit: true });
  invalidateView();
});
view.canvas.addEventListener("pointerup", () => {
  if (drag && !drag.hasMoved) goToTime(drag.time);
  else if (drag?.edge) retimeSegment(drag.edge, drag.time);
});
view.canvas.addEventListener("lostpointercapture", () => {
  drag = null;
  invalidateView();
});
view.canvas.addEventListener("mousedown", (event) => event.preventDefault()); // The text keeps the focus.
view.canvas.addEventListener("wheel", (event) => {
  event.preventDefault();
  if (event.ctrlKey) zoomView(Math.exp(event.deltaY / 300), view.getTime(event));
  else moveView(view.start + ((event.deltaX + event.deltaY) / view.width) * view.duration);
});
overview.canvas.addEventListener("click", (event) => goToTime(overview.getTime(event)));
getElement("zoom-in").addEventListener("click", () => zoomView(0.5));
getElement("zoom-out").addEventListener("click", () => zoomView(2));

function measureCanvases() {
  for (const timeline of [overview, view]) timeline.measure();
  drawOverview();
  drawView();
}

overview.duration = totalDuration;
moveView(0, INITIAL_DURATION);
new ResizeObserver(measureCanvases).observe(view.canvas);
matchMedia("(prefers-color-scheme: dark)").addEventListener("change", measureCanvases);
for (const type of ["order", "save", "annotations"]) subscribe(type, invalidateOverview);
for (const type of ["order", "segment", "annotations"]) subscribe(type, invalidateView);
subscribe("activation", () => revealRange(activeSegment));
subscribe("position", () => revealRange({ start: position, end: position }));
subscribe("selection", (range) => {
  if (selection || range.isExplicit) invalidateView();
  selection = range.isExplicit ? range : null;
});
