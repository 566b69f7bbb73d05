// Highlights every part of the unit under the pointer or the focus, and submits the form on Ctrl+Enter.

const brackets = document.querySelectorAll("[data-unit]");

function highlightUnit(event) {
  const unit = event.target.closest("[data-unit]")?.dataset.unit;
  for (const bracket of brackets) bracket.classList.toggle("active", bracket.dataset.unit === unit);
}

document.addEventListener("pointerover", highlightUnit);
document.addEventListener("focusin", highlightUnit);

const form = document.getElementById("segment-form");
form.addEventListener("keydown", (event) => {
  if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) form.requestSubmit();
});
