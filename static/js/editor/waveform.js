// The overview of the recording and the zoomed waveform, on which the pointer seeks, selects and retimes.

import { activeSegment } from "./active_segment.js";
import { retimeSegment } from "./commands.js";
import { configuration, getElement } from "./page.js";
import { getOverviewPeaks, getPeaks } from "./peaks.js";
import { goToTime, position, seek } from "./playback.js";
import { Timeline } from "./timeline.js";
import { clamp, formatTime, hasOverlap } from "./times.js";
import { annotations, publish, segments, subscribe } from "./transcript.js";
import { isDoubtful, listWords } from "./words.js";

const EDGE_TOLERANCE = 7; // Pixels.
const DRAG_THRESHOLD = 4;
const LINE_HEIGHT = 14;
const TYPING_PAUSE = 250; // Milliseconds after which typed words appear under the waveform.
const [MIN_DURATION, INITIAL_DURATION, MAX_DURATION] = [2, 15, 240];
const overview = new Timeline(getElement("overview"));
const view = new Timeline(getElement("waveform"));
const viewMarker = getElement("view-marker");
const playhead = getElement("playhead");
const totalDuration = Math.max(configuration.duration, 1);
const staleDrawings = new Set();
let selection = null;
let drag = null;
let redrawTimer = null;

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
  view.drawPeaks(getPeaks(view.start, view.end, invalidateView), "link", LINE_HEIGHT + 3, view.height - 3 * LINE_HEIGHT - 7);
  drawAnnotations(view);
  if (selection) view.fillRange(selection, "link", { alpha: 0.25 });
  drawLabels(visible);
  if (active) for (const time of [active.start, active.end]) view.drawLine(time, "text-muted", 3);
  movePlayhead();
  viewMarker.style.setProperty("left", `${(100 * view.start) / totalDuration}%`);
  viewMarker.style.setProperty("width", `${(100 * view.duration) / totalDuration}%`);
}

/** It is an element of its own, so that playback does not redraw the canvas. */
function movePlayhead() {
  playhead.style.setProperty("translate", `${view.getX(position)}px`);
}

function drawLabels(visible) {
  const step = [1, 2, 5, 10, 30, 60].find((seconds) => (seconds / view.duration) * view.width > 80) ?? 120;
  for (let time = Math.ceil(view.start / step) * step; time < view.end; time += step) {
    view.drawText(formatTime(time), time, 13, "text-muted");
  }
  // A word that would run into the previous one goes on the other line.
  const lineEnds = [-Infinity, -Infinity];
  for (const segment of visible) {
    for (const word of listWords(segment)) {
      const line = lineEnds.findIndex((end) => end <= view.getX(word.start));
      const y = view.height - 5 - (1 - line) * LINE_HEIGHT;
      if (line >= 0) lineEnds[line] = view.drawText(word.text, word.start, y, isDoubtful(segment, word) ? "accent" : "text");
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
  else if (selection) seek(selection.start);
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
for (const type of ["order", "save", "annotations", "activation"]) subscribe(type, invalidateView);
subscribe("segment", () => {
  clearTimeout(redrawTimer);
  redrawTimer = setTimeout(invalidateView, TYPING_PAUSE);
});
subscribe("activation", () => revealRange(activeSegment));
subscribe("position", () => {
  revealRange({ start: position, end: position });
  movePlayhead();
});
subscribe("selection", (range) => {
  if (selection || range.isExplicit) invalidateView();
  selection = range.isExplicit ? range : null;
});
