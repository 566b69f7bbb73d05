// The capture page: the choice of input, the level meters and the recording controls.

import { CaptureSession } from "./capture_session.js";
import { listInputs, openInput } from "./sound_input.js";
import { fillFormat, formatClockTime, guardUnload, showError, showMessage } from "./transfer.js";

const MIN_LEVEL = -60;
const LEVEL_DECAY = 1; // Decibels per block, or 20 a second.
const CLIPPING_PEAK = 0.99;
const CLIPPING_WARNING_DURATION = 5000;
const ERROR_MESSAGE_KEYS = { NotAllowedError: "denied", NotSupportedError: "processed" };

const getElement = (id) => document.getElementById(id);
const form = getElement("capture-form");
const inputError = getElement("input-error");
let input = null;
let session = null;
let lastClippingTime = -Infinity;

/** `state` is closed, opening, monitoring, recording or saving. */
function setState(state) {
  const isBusy = state === "recording" || state === "saving";
  form.dataset.state = state;
  getElement("open-button").parentElement.hidden = state !== "closed";
  getElement("input-settings").hidden = state === "closed";
  getElement("device-select").disabled = state !== "monitoring";
  getElement("capture-fields").disabled = isBusy;
  getElement("record-button").disabled = state !== "monitoring";
  getElement("record-button").hidden = state === "recording";
  getElement("stop-button").hidden = state !== "recording";
  guardUnload(isBusy);
}

function renderTimes() {
  getElement("capture-time").textContent = formatClockTime(session.capturedSeconds);
  fillFormat(getElement("saved-time"), { time: formatClockTime(session.savedSeconds) });
}

function receiveBlock({ bytes, peaks }) {
  if (session) {
    session.addBlock(bytes);
    renderTimes();
  }
  for (const [index, meter] of getElement("meters").querySelectorAll("meter").entries()) {
    meter.value = Math.max(20 * Math.log10(peaks[index] ?? 0), meter.value - LEVEL_DECAY, MIN_LEVEL);
    meter.nextElementSibling.textContent = `${meter.value > MIN_LEVEL ? Math.round(meter.value) : "−∞"} dB`;
  }
  if (Math.max(...peaks) >= CLIPPING_PEAK) lastClippingTime = performance.now();
  // During a recording the warning stays, for an operator who was out of the room.
  const isRecent = performance.now() - lastClippingTime < CLIPPING_WARNING_DURATION;
  const warning = getElement("clipping-warning");
  warning.hidden = !isRecent && (warning.hidden || !session);
}

function closeInput() {
  input?.close();
  input = null;
}

function handleEndedInput() {
  closeInput();
  showMessage(inputError, inputError.dataset.ended);
  if (session) stopRecording();
  else setState("closed");
}

async function selectInput(deviceId) {
  closeInput();
  setState("opening");
  showMessage(inputError, "");
  try {
    input = await openInput(deviceId, receiveBlock, handleEndedInput);
  } catch (error) {
    showMessage(inputError, inputError.dataset[ERROR_MESSAGE_KEYS[error.name] ?? "unavailable"]);
    setState("closed");
    return;
  }
  // Devices have names only once the permission is given.
  const options = (await listInputs()).map(({ label, deviceId: id }) => new Option(label, id, false, id === input.deviceId));
  getElement("device-select").replaceChildren(...options);
  const rows = Array.from({ length: input.channelCount }, (_, index) => {
    const row = getElement("meter-row").content.cloneNode(true);
    row.querySelector("span").textContent = index + 1;
    return row;
  });
  getElement("meters").replaceChildren(...rows);
  fillFormat(getElement("input-format"), { rate: input.sampleRate, channels: input.channelCount });
  setState("monitoring");
}

async function recordTape(event) {
  event.preventDefault();
  session = new CaptureSession(input);
  const transfer = session.send(form);
  setState("recording");
  getElement("stop-button").focus();
  showError(null);
  for (const id of ["capture-done", "clipping-warning"]) getElement(id).hidden = true;
  try {
    await transfer;
    getElement("capture-done").hidden = false;
  } catch (error) {
    session.stop();
    showError(error);
    const remainder = session.savedSeconds ? session.buildRemainder() : null;
    if (remainder) {
      getElement("rescue-link").href = URL.createObjectURL(remainder);
      getElement("rescue-notice").hidden = false;
    }
  }
  renderTimes();
  session = null;
  setState(input ? "monitoring" : "closed");
}

function stopRecording() {
  session.stop();
  setState("saving");
}

if (isSecureContext) {
  getElement("open-button").addEventListener("click", () => selectInput(null));
  getElement("device-select").addEventListener("change", ({ target }) => selectInput(target.value));
  getElement("stop-button").addEventListener("click", stopRecording);
  form.addEventListener("submit", recordTape);
} else {
  getElement("insecure-notice").hidden = false;
  form.hidden = true;
}
