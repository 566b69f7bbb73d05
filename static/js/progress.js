// Refreshes the status of recordings that are being transcribed.

const POLL_INTERVAL_MS = 2000;

async function pollProgress(element) {
  while (element.dataset.progressUrl) {
    await new Promise((resolve) => setTimeout(resolve, POLL_INTERVAL_MS));
    if (document.hidden) continue;
    const response = await fetch(element.dataset.progressUrl).catch(() => null);
    if (response?.status === 404) return;
    if (!response?.ok) continue;
    const update = new DOMParser().parseFromString(await response.text(), "text/html").body.firstElementChild;
    element.replaceWith(update);
    element = update;
  }
  // On a recording's page, a reload shows the transcript.
  if (document.querySelector(".timeline") && !document.querySelector(".player.is-playing, dialog[open]")) location.reload();
}

document.querySelectorAll("[data-progress-url]").forEach(pollProgress);
