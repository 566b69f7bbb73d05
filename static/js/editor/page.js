// The editor page's configuration and elements, and requests to its routes.

const REQUEST_TIMEOUT = 20_000;

export const getElement = (id) => document.getElementById(id);
export const configuration = JSON.parse(getElement("editor-configuration").textContent);

/** Fetch `url`, which is relative to the page. A redirect, which leads to the login page, is not followed. */
export function sendRequest(url, body = null) {
  // A new login replaces the token that the page was served with.
  const token = document.cookie.match(/(?:^|; )csrftoken=(\w+)/)?.[1];
  const headers = { "X-CSRFToken": token ?? document.querySelector("[name=csrfmiddlewaretoken]").value };
  const signal = AbortSignal.timeout(REQUEST_TIMEOUT);
  return fetch(url, { method: body ? "POST" : "GET", body, headers, signal, redirect: "manual" });
}

export function createElement(tagName, textContent, className = "") {
  return Object.assign(document.createElement(tagName), { textContent, className });
}
