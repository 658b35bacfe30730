// Keyboard shortcuts. An element names its own key in aria-keyshortcuts. Every page also works without this file.
let isLeaving = false;
addEventListener("pageshow", () => (isLeaving = false));

addEventListener("submit", (event) => {
  // A second key press, while the next question loads, must not answer this one again.
  if (event.target.method !== "post") return;
  if (isLeaving) event.preventDefault();
  isLeaving = true;
});

addEventListener("keydown", (event) => {
  const field = event.target.closest("input, textarea, select");
  if (field) {
    const isNote = field.matches(".answers input");
    if (event.key === "Escape" || (isNote && event.key === "Enter")) field.blur();
    else if (event.key === "Enter" && (event.ctrlKey || event.metaKey) && !isNote) field.form?.requestSubmit();
    return;
  }
  if (event.ctrlKey || event.metaKey || event.altKey || event.repeat) return;
  const target = document.querySelector(`[aria-keyshortcuts="${CSS.escape(event.key)}" i]`);
  if (!target) return;
  event.preventDefault();
  if (target.matches("input, textarea")) target.focus();
  else target.click();
});

// On a narrow screen the family tree starts at its own person.
const own = document.querySelector(".tree .own");
if (own) {
  const frame = own.closest(".scroll");
  const box = own.querySelector("rect").getBoundingClientRect();
  frame.scrollLeft = box.left + box.width / 2 - innerWidth / 2;
}
