// The side panels. History, chapters and redactions are HTML fragments that the server renders.

import { localizeTimes } from "../staff/page.js";
import { activeSegment } from "./active_segment.js";
import { synchronize } from "./autosave.js";
import { getElement, sendRequest } from "./page.js";
import { formatPreciseTime } from "./times.js";
import { subscribe } from "./transcript.js";

const panels = document.querySelector(".editor-panels");
const tabs = [...document.querySelectorAll("[role=tab]")];
const historyFilter = getElement("history-filter");
const history = getElement("history-panel").querySelector("[data-url]");
let selection = { start: 0, end: 0 };
let latestRequest = null;

export function openPanel(name) {
  for (const tab of tabs) {
    const isSelected = tab.id === `${name}-tab`;
    tab.ariaSelected = isSelected;
    getElement(tab.getAttribute("aria-controls")).hidden = !isSelected;
  }
  const container = getElement(`${name}-panel`).querySelector("[data-url]");
  // A form that is being filled in stays as it is.
  if (container && !container.querySelector("[data-is-edited]")) loadFragment(container);
}

async function loadFragment(container, query = "", body = null) {
  if (container === history && !query && historyFilter.checked && activeSegment) {
    query = `?start=${activeSegment.start}&end=${activeSegment.end}`;
  }
  const request = sendRequest(container.dataset.url + query, body);
  latestRequest = request;
  const html = await request.then((response) => (response.ok ? response.text() : null)).catch(() => null);
  // A form that was typed in meanwhile, or a later response, must not be replaced.
  if (!body && (request !== latestRequest || (!query && container.querySelector("[data-is-edited]")))) return;
  getElement("panel-error").hidden = html !== null;
  if (html === null) return;
  const hadFocus = container.contains(document.activeElement);
  container.innerHTML = html;
  localizeTimes(container);
  if (container.querySelector(".errorlist, .error")) container.querySelector("form").dataset.isEdited = true;
  else fillTimes(container);
  if (hadFocus) container.querySelector("input:not([type=hidden]), button")?.focus();
}

async function submitForm(container, event) {
  event.preventDefault();
  const { submitter, target: form } = event;
  if (form.ariaBusy || (submitter?.dataset.confirm && !confirm(submitter.dataset.confirm))) return;
  const body = new FormData(form);
  if (submitter?.name) body.set(submitter.name, submitter.value);
  form.ariaBusy = true;
  await synchronize();
  await loadFragment(container, "", body);
  form.ariaBusy = null;
  await synchronize();
}

function fillTimes(root) {
  for (const form of root.querySelectorAll("form[data-follows-selection]")) {
    if (form.dataset.isEdited && !(selection.isExplicit && form.elements.end)) continue;
    // Rounded inward, so that the range does not reach into the words beside the selected ones.
    form.elements.start.value = formatPreciseTime(Math.ceil(selection.start * 100 - 1e-6) / 100);
    if (form.elements.end) form.elements.end.value = formatPreciseTime(Math.floor(selection.end * 100 + 1e-6) / 100);
  }
}

function refreshHistory() {
  if (!getElement("history-panel").hidden) loadFragment(history);
}

for (const [index, tab] of tabs.entries()) {
  tab.addEventListener("click", () => openPanel(tab.id.replace("-tab", "")));
  tab.addEventListener("keydown", ({ key }) => {
    const step = { ArrowRight: 1, ArrowLeft: -1 }[key] * (document.dir === "rtl" ? -1 : 1);
    if (step) tabs.at((index + step) % tabs.length).focus();
  });
}
for (const container of panels.querySelectorAll("[data-url]")) {
  container.addEventListener("submit", (event) => submitForm(container, event));
  container.addEventListener("input", ({ target }) => (target.form.dataset.isEdited = true));
  container.addEventListener("click", (event) => {
    const query = event.target.closest("a[href^='?']")?.getAttribute("href");
    if (!query) return;
    event.preventDefault();
    loadFragment(container, query);
  });
}
historyFilter.addEventListener("change", refreshHistory);
subscribe("save", refreshHistory);
subscribe("activation", () => historyFilter.checked && refreshHistory());
subscribe("selection", (range) => {
  selection = range;
  fillTimes(panels);
});
