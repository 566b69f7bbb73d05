// Opens the share and correction pages in a dialog, so that playback continues. Also runs the copy buttons.

const dialog = document.querySelector("dialog");

async function loadContent(url, options) {
  const response = await fetch(url, options).catch(() => null);
  const page = response && new DOMParser().parseFromString(await response.text(), "text/html");
  const content = page?.querySelector("[data-dialog-content]");
  if (!content) return false;
  dialog.querySelector(".dialog-body").replaceChildren(content);
  if (!dialog.open) dialog.showModal();
  dialog.querySelector("#dialog-heading").focus();
  return true;
}

async function copyText(button) {
  const field = document.getElementById(button.dataset.copy);
  getSelection().selectAllChildren(field);
  // The clipboard API needs HTTPS. Without it, the text stays selected for the reader to copy.
  if (!navigator.clipboard) return;
  await navigator.clipboard.writeText(field.textContent);
  const message = button.closest("[data-dialog-content]").querySelector("[data-copied-message]");
  message.textContent = message.dataset.copiedMessage;
  button.after(message);
}

document.addEventListener("click", async (event) => {
  const link = dialog && event.target.closest("a[data-dialog]");
  const copyButton = event.target.closest("[data-copy]");
  if (copyButton) await copyText(copyButton);
  if (event.target === dialog) dialog.close();
  if (!link || event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  if (!(await loadContent(link.href))) location.assign(link.href);
});

dialog?.addEventListener("close", () => dialog.querySelector("audio")?.pause());

dialog?.addEventListener("submit", async (event) => {
  const form = event.target;
  if (form.method === "dialog") return;
  event.preventDefault();
  const body = new URLSearchParams(new FormData(form));
  const isLoaded = await (form.method === "post" ? loadContent(form.action, { method: "POST", body }) : loadContent(`${form.action}?${body}`));
  dialog.querySelector(".dialog-error").hidden = isLoaded;
});
