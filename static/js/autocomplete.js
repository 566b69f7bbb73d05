// Turns the archive's search box into an ARIA combobox that suggests completions.

const DEBOUNCE_MS = 120;
const MIN_QUERY_LENGTH = 2;

const input = document.querySelector("[data-suggest-url]");
const list = Object.assign(document.createElement("ul"), { id: "suggestions", hidden: true });

let selectedIndex = -1;
let timer = 0;
let controller = null;

function showSuggestions(suggestions) {
  list.replaceChildren(
    ...suggestions.map((text, index) => {
      const option = Object.assign(document.createElement("li"), { id: `suggestion-${index}`, dir: "auto" });
      option.setAttribute("role", "option");
      option.textContent = text;
      return option;
    }),
  );
  list.hidden = suggestions.length === 0;
  input.setAttribute("aria-expanded", String(!list.hidden));
  selectOption(-1);
}

function selectOption(index) {
  selectedIndex = index;
  [...list.children].forEach((option, other) => option.setAttribute("aria-selected", String(other === index)));
  if (index < 0) input.removeAttribute("aria-activedescendant");
  else input.setAttribute("aria-activedescendant", list.children[index].id);
}

function cancelRequest() {
  clearTimeout(timer);
  controller?.abort();
}

function closeList() {
  cancelRequest();
  showSuggestions([]);
}

async function requestSuggestions() {
  controller = new AbortController();
  const url = `${input.dataset.suggestUrl}?${new URLSearchParams({ q: input.value })}`;
  try {
    const response = await fetch(url, { signal: controller.signal });
    showSuggestions(response.ok ? (await response.json()).suggestions : []);
  } catch (error) {
    if (error.name !== "AbortError") showSuggestions([]);
  }
}

input.addEventListener("input", () => {
  cancelRequest();
  selectOption(-1);
  if (input.value.trim().length < MIN_QUERY_LENGTH) closeList();
  else timer = setTimeout(requestSuggestions, DEBOUNCE_MS);
});

input.addEventListener("keydown", (event) => {
  if (list.hidden) return;
  const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
  if (step) {
    // The cycle includes index -1, which is the typed text.
    const stateCount = list.children.length + 1;
    selectOption(((selectedIndex + 1 + step + stateCount) % stateCount) - 1);
    event.preventDefault();
  } else if (event.key === "Enter" && selectedIndex >= 0) {
    input.value = list.children[selectedIndex].textContent;
  } else if (event.key === "Escape") {
    closeList();
    event.preventDefault();
  }
});

input.addEventListener("blur", closeList);
// Keeping the focus in the input keeps the list open until the click completes.
list.addEventListener("mousedown", (event) => event.preventDefault());
list.addEventListener("click", (event) => {
  const option = event.target.closest("li");
  if (!option) return;
  input.value = option.textContent;
  input.form.submit();
});

list.setAttribute("role", "listbox");
list.setAttribute("aria-label", input.dataset.suggestLabel);
input.setAttribute("role", "combobox");
input.setAttribute("aria-autocomplete", "list");
input.setAttribute("aria-controls", list.id);
input.autocomplete = "off";
input.form.append(list);
closeList();
