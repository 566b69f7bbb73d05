// The behavior that data attributes give to any staff page.

const REFRESH_INTERVAL = 2000;
const FRAGMENT_OPTIONS = { headers: { "Raadi-Fragment": "1" }, cache: "no-store" };
// Swedish writes dates as ISO 8601 does, which reads the same in every interface language.
const timeFormat = new Intl.DateTimeFormat("sv", { dateStyle: "short", timeStyle: "short" });

export function localizeTimes(root) {
  for (const element of root.querySelectorAll("time[data-localize]")) {
    element.textContent = timeFormat.format(new Date(element.dateTime));
  }
}

function clearRow(row) {
  for (const input of row.querySelectorAll("input, textarea")) input.value = "";
  return row;
}

function addRow(button) {
  const row = clearRow(button.previousElementSibling.cloneNode(true));
  button.before(row);
  row.firstElementChild.focus();
}

function removeRow(button) {
  const row = button.parentElement;
  const list = row.parentElement;
  button.dispatchEvent(new Event("input", { bubbles: true }));
  if (list.querySelectorAll(".row").length > 1) row.remove();
  else clearRow(row);
  list.lastElementChild.focus();
}

async function copyLink(button) {
  const input = button.previousElementSibling;
  input.select();
  // The Clipboard API is missing on plain HTTP, which is how a LAN is served.
  if (navigator.clipboard) await navigator.clipboard.writeText(input.value);
  else document.execCommand("copy");
  button.textContent = button.dataset.copy;
}

function selectAll(checkbox) {
  for (const input of checkbox.form.querySelectorAll("[name=selected]")) input.checked = checkbox.checked;
}

async function completeName(input) {
  const text = input.value;
  const response = await fetch(`${input.list.dataset.source}?${new URLSearchParams({ q: text })}`).catch(() => null);
  if (!response?.ok || response.redirected) return;
  const { names } = await response.json();
  if (input.value === text) input.list.replaceChildren(...names.map((name) => new Option("", name)));
}

/** Replaces the content of `region` from its data-refresh URL, and keeps the keyboard focus. */
async function refreshRegion(region, previousHtml) {
  let html = previousHtml;
  const response = document.hidden ? null : await fetch(region.dataset.refresh, FRAGMENT_OPTIONS).catch(() => null);
  if (response?.redirected) return; // The session has ended.
  if (response?.ok) html = await response.text().catch(() => previousHtml);
  // Replacing a button between its press and its release would drop the click.
  if (html !== previousHtml && !region.matches(":active")) {
    const focusedId = region.contains(document.activeElement) && document.activeElement.id;
    region.innerHTML = previousHtml = html;
    localizeTimes(region);
    if (focusedId) document.getElementById(focusedId)?.focus({ preventScroll: true });
  }
  setTimeout(refreshRegion, REFRESH_INTERVAL, region, previousHtml);
}

function warnOfUnsavedChanges(form) {
  const preventUnload = (event) => event.preventDefault();
  form.addEventListener("input", () => {
    form.classList.add("is-changed");
    addEventListener("beforeunload", preventUnload);
  });
  form.addEventListener("submit", () => removeEventListener("beforeunload", preventUnload));
}

const CLICK_HANDLERS = { addRow, removeRow, selectAll, copy: copyLink };

document.addEventListener("click", ({ target }) => {
  for (const name in target.dataset) CLICK_HANDLERS[name]?.(target);
});
for (const type of ["input", "focusin"]) {
  document.addEventListener(type, ({ target }) => target.list?.dataset.source && completeName(target));
}
localizeTimes(document);
document.querySelectorAll("form[data-warns-unsaved]").forEach(warnOfUnsavedChanges);
for (const region of document.querySelectorAll("[data-refresh]")) setTimeout(refreshRegion, REFRESH_INTERVAL, region);
