// A second click would make the browser drop the answer to the first, which may hold something
// that is shown only once, such as a new API key.
document.addEventListener("click", (event) => {
  const button = event.target.closest("button, input");
  if (event.detail > 1 && button?.type === "submit") event.preventDefault();
});

// Asks before unsaved edits are left behind. The theme's own warning listens only for typing, and
// so misses photos, the editor and a form that came back refused.
document.addEventListener("DOMContentLoaded", () => {
  const marker = document.querySelector("[data-edits]");
  if (!marker) return;
  const form = marker.closest("form");
  const contents = () => JSON.stringify([...new FormData(form)].map(([name, value]) => [name, value.name ?? value]));
  let untouched = null;
  let isSending = false;
  // Not at load, when other scripts are still filling the form in.
  for (const type of ["pointerdown", "keydown", "beforeinput", "dragenter"]) {
    addEventListener(type, () => (untouched ??= contents()), { capture: true });
  }
  form.addEventListener("submit", () => (isSending = true));
  addEventListener("beforeunload", (event) => {
    const isEdited = marker.dataset.edits === "refused" || (untouched && untouched !== contents());
    if (isEdited && !isSending) event.preventDefault();
    isSending = false;
  });
});

// The browser keeps no admin page, so Back or Forward to the answer to a form would show its own
// error page. Replacing the entry makes it ask for an empty form, which then gets what was typed.
// A tick is left out, since it agrees to a warning that the empty form may not show.
document.addEventListener("DOMContentLoaded", () => {
  const form = document.querySelector("form[data-revisit]");
  if (!form) return;
  const fields = [...form.querySelectorAll("input:not([type=hidden], [type=checkbox]), select, textarea")];
  if (form.dataset.revisit === "posted") {
    history.replaceState({ typed: Object.fromEntries(fields.map(({ name, value }) => [name, value])) }, "");
  } else {
    for (const field of fields) field.value = history.state?.typed?.[field.name] ?? field.value;
  }
});
