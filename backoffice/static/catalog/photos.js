// Uploads a product's photos as they are chosen, and gives each a row of the form.

document.addEventListener("DOMContentLoaded", () => {
  const section = document.querySelector("[data-photos]");
  if (!section) return;
  const { photos: prefix, uploadTo, mostBytes, ...words } = section.dataset;
  const form = section.closest("form");
  const list = section.querySelector("ol");
  const reports = section.querySelector(".photo-uploads");
  const saving = section.querySelector("[data-saving]");
  const total = form.elements[`${prefix}-TOTAL_FORMS`];
  const field = (row, name) => row.querySelector(`[name^="${prefix}-"][name$="-${name}"]`);
  const position = (row) => Number(field(row, "position").value);

  let uploads = Promise.resolve();
  let pending = 0;
  let heldSave = null;

  // After an error the rows come back in their stored order, with the positions that were chosen.
  list.append(...[...list.children].sort((one, other) => position(one) - position(other)));
  // After Back or a reload, the browser may restore a count of rows that are no longer there.
  addEventListener("pageshow", () => (total.value = list.children.length));
  section.querySelector("[data-adding]")?.removeAttribute("hidden");

  function addRow() {
    const next = Math.max(-1, ...[...list.children].map(position)) + 1;
    const blank = section.querySelector("template").innerHTML;
    list.insertAdjacentHTML("beforeend", blank.replaceAll("__prefix__", list.children.length));
    total.value = list.children.length;
    field(list.lastElementChild, "position").value = next;
    return list.lastElementChild;
  }

  function move(row, where) {
    // The neighbour is what moves, so that the pressed button keeps the focus.
    if (where === "earlier" && row.previousElementSibling) row.after(row.previousElementSibling);
    if (where === "later" && row.nextElementSibling) row.before(row.nextElementSibling);
    [...list.children].forEach((each, index) => (field(each, "position").value = index));
  }

  async function send(file) {
    if (file.size > Number(mostBytes)) return { detail: words.tooLarge };
    const body = new FormData();
    body.set("csrfmiddlewaretoken", form.elements.csrfmiddlewaretoken.value);
    body.set("file", file);
    const signal = AbortSignal.timeout?.(600_000);
    return (await fetch(uploadTo, { method: "POST", body, signal })).json();
  }

  async function upload(file, report) {
    const { path, preview, detail } = await send(file).catch(() => ({}));
    const twin = [...list.children].find((row) => field(row, "url").value === path);
    if (!path) {
      report.className = "failed";
      report.textContent = `${file.name}: ${detail ?? words.failed}`;
      if (heldSave) [heldSave, saving.textContent] = [null, words.heldBack];
    } else if (twin) {
      if (field(twin, "DELETE")) field(twin, "DELETE").checked = false;
      report.textContent = `${file.name}: ${words.twice}`;
    } else {
      const row = addRow();
      field(row, "url").value = path;
      row.querySelector("[data-address]").hidden = true;
      row.querySelector("img").src = preview;
      report.remove();
    }
    pending -= 1;
    if (!pending && heldSave) {
      const { submitter } = heldSave;
      [heldSave, saving.hidden] = [null, true];
      form.requestSubmit(submitter);
    }
  }

  function choose(event) {
    if (event.target.type !== "file") return;
    event.stopPropagation(); // The theme would write the file's name into the nearest text box.
    if (!pending) reports.replaceChildren();
    // One after another, so that they keep the order in which they were chosen.
    for (const file of event.target.files) {
      const report = reports.appendChild(document.createElement("li"));
      report.textContent = `${file.name}: ${words.uploading}`;
      pending += 1;
      uploads = uploads.then(() => upload(file, report));
    }
    event.target.value = "";
  }

  function holdSave(event) {
    if (!pending) return;
    event.preventDefault();
    event.stopImmediatePropagation();
    heldSave = { submitter: event.submitter };
    [saving.textContent, saving.hidden] = [words.waiting, false];
    saving.scrollIntoView({ block: "center" });
  }

  section.addEventListener("change", choose, { capture: true });
  form.addEventListener("submit", holdSave, { capture: true });
  section.addEventListener("click", ({ target }) => {
    if (target.dataset.move) move(target.closest("li"), target.dataset.move);
    if ("addAddress" in target.dataset) field(addRow(), "url").focus();
  });
  addEventListener("beforeunload", (event) => pending && event.preventDefault());
});
