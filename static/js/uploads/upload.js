// The upload page: collects files and sends them.

import { fillFormat, finishTransfer, formatClockTime, guardUnload, sendChunk, showError, startTransfer } from "./transfer.js";

const SIZE_UNITS = ["kilobyte", "megabyte", "gigabyte", "terabyte"];

const getElement = (id) => document.getElementById(id);
const form = getElement("upload-form");
const fields = getElement("upload-fields");
const progress = getElement("upload-progress");
const filesByName = new Map();

function formatSize(size) {
  const exponent = Math.floor(Math.log10(Math.max(size, 1000)) / 3);
  const options = { style: "unit", unit: SIZE_UNITS[exponent - 1], maximumFractionDigits: 1 };
  return (size / 1000 ** exponent).toLocaleString(document.documentElement.lang, options);
}

/** The order does not depend on how the files were chosen, so the server recognizes them again. */
function listFiles() {
  return [...filesByName.keys()].sort().map((name) => filesByName.get(name));
}

function renderFiles() {
  const rows = [...filesByName].map(([key, file]) => {
    const row = getElement("file-row").content.cloneNode(true);
    row.querySelector("bdi").textContent = file.name;
    row.querySelector("span").textContent = formatSize(file.size);
    row.querySelector("button").addEventListener("click", () => {
      filesByName.delete(key);
      renderFiles();
      getElement("file-input").focus();
    });
    return row;
  });
  getElement("file-list").replaceChildren(...rows);
  getElement("upload-button").disabled = !filesByName.size;
}

function addFiles(files) {
  for (const file of files) {
    const other = filesByName.get(file.name);
    // Another file of the same name is listed too, so that the server refuses both instead of one vanishing.
    const isSame = !other || (other.size === file.size && other.lastModified === file.lastModified);
    filesByName.set(isSame ? file.name : `${file.name}\n${file.size}`, file);
  }
  getElement("upload-done").hidden = true;
  renderFiles();
}

async function sendFiles(files, url, offsets) {
  const sum = (numbers) => numbers.reduce((total, number) => total + number, 0);
  const totalSize = sum(files.map((file) => file.size));
  const startSize = sum(offsets);
  const startTime = performance.now();
  progress.firstElementChild.value = startSize / Math.max(totalSize, 1);
  progress.lastElementChild.textContent = "";
  progress.hidden = false;
  for (const [index, file] of files.entries()) {
    while (offsets[index] < file.size) {
      offsets[index] = await sendChunk(url, index, offsets[index], file.slice(offsets[index]));
      const sentSize = sum(offsets);
      const seconds = ((performance.now() - startTime) / 1000) * ((totalSize - sentSize) / Math.max(sentSize - startSize, 1));
      progress.firstElementChild.value = sentSize / totalSize;
      fillFormat(progress.lastElementChild, { sent: formatSize(sentSize), total: formatSize(totalSize), time: formatClockTime(seconds) });
    }
  }
}

async function submitFiles(event) {
  event.preventDefault();
  const files = listFiles();
  const entries = files.map(({ name, size, lastModified }) => ({ name, size, modified: lastModified }));
  const transfer = startTransfer(form, { declared_files: JSON.stringify(entries) });
  fields.disabled = true;
  showError(null);
  guardUnload(true);
  try {
    const { url, offsets } = await transfer;
    await sendFiles(files, url, offsets);
    await finishTransfer(url);
    filesByName.clear();
    renderFiles();
    getElement("upload-done").hidden = false;
  } catch (error) {
    showError(error);
  }
  guardUnload(false);
  progress.hidden = true;
  fields.disabled = false;
}

form.addEventListener("submit", submitFiles);
getElement("file-input").addEventListener("change", ({ target }) => {
  addFiles([...target.files]);
  target.value = "";
});
// A file that misses the drop zone would otherwise replace the page.
for (const type of ["dragover", "dragleave", "drop"]) {
  addEventListener(type, (event) => {
    event.preventDefault();
    getElement("drop-zone").classList.toggle("is-active", type === "dragover");
    if (type === "drop" && !fields.disabled) addFiles([...event.dataTransfer.files]);
  });
}
