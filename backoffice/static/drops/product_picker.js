// Finds products as the merchant types, and keeps the ticked ones in a list whose order is sent.

const TYPING_PAUSE_MS = 200;
const picker = document.querySelector("[data-picker]");
const [chosen, found] = ["[data-chosen]", "[data-found]"].map((part) => picker?.querySelector(part));
const search = picker?.querySelector("[type=search]");
const idOf = (row) => row.querySelector("input").value;
let pause, running;

async function find() {
  running?.abort();
  running = new AbortController();
  const address = new URL(picker.dataset.picker, location);
  address.searchParams.set("q", search.value);
  address.searchParams.set("chosen", [...chosen.children].map(idOf));
  let failed = false;
  try {
    const answer = await fetch(address, { redirect: "error", signal: running.signal });
    if (!answer.ok) throw new Error(answer.statusText);
    found.innerHTML = await answer.text();
  } catch (error) {
    failed = error.name !== "AbortError";
  }
  picker.querySelector("[data-failed]").hidden = !failed;
  // A product may have been ticked while the answer was on its way.
  const taken = [...chosen.children].map(idOf);
  for (const box of found.querySelectorAll("input")) if (taken.includes(box.value)) box.closest("li").remove();
}

// A saved drop offers further products only once the merchant starts on its list.
function unfold() {
  picker.classList.remove("folded");
}

function file(box) {
  unfold();
  const row = box.closest("li");
  const next = row.nextElementSibling?.querySelector("input:enabled");
  if (box.checked) chosen.append(row);
  else found.prepend(row);
  // The next product takes the focus, so that Space ticks one after another.
  (next ?? box).focus({ preventScroll: true });
  if (box.checked && !found.querySelector("input:enabled") && !search.value) find();
}

function move(row, where) {
  // The neighbour is what moves, so that the pressed button keeps the focus.
  if (where === "earlier" && row.previousElementSibling) row.after(row.previousElementSibling);
  if (where === "later" && row.nextElementSibling) row.before(row.nextElementSibling);
}

if (picker) {
  picker.classList.add("scripted");
  picker.addEventListener("change", ({ target }) => target.type === "checkbox" && file(target));
  picker.addEventListener("click", ({ target }) => {
    const button = target.closest("[data-move]");
    if (button) move(button.closest("li"), button.dataset.move);
  });
  search.addEventListener("focus", unfold);
  search.addEventListener("input", () => {
    clearTimeout(pause);
    pause = setTimeout(find, TYPING_PAUSE_MS);
  });
  // Enter would save the drop.
  search.addEventListener("keydown", (event) => event.key === "Enter" && event.preventDefault());
}
