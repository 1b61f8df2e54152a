// Checkout works without this. It saves the round trips: the fields follow the country, and the
// delivery choices and the total follow the address, all taken from the page as the server makes it.

const form = document.querySelector("form[data-follows]");
const followsTotal = form.dataset.follows === "total";
const fields = () => form.querySelector("[data-country]");
const PRICED_BY = ["country", "line1", "line2", "city", "region", "postal_code", "confirmed", "shipping_method", "coupon"];

// Parts as the server last sent them. One that is unchanged is left alone, as a finger may be on it.
const sent = new Map([...form.querySelectorAll("[data-part]")].map((part) => [part, part.innerHTML]));
let asked = question();
let timer, pending, isUnsent;

function question() {
  const data = new FormData(form);
  const hasTotal = form.querySelector("[name=place]");
  // Without a total, any field may be the one that completes the address.
  const others = hasTotal ? [] : ["name", "phone"];
  return JSON.stringify([...PRICED_BY, ...others].map((name) => data.get(name)));
}

function send(options) {
  isUnsent = false;
  const body = new URLSearchParams(new FormData(form));
  body.set("update", "");
  const headers = { "X-Requested-With": "fetch" };
  return fetch(form.action, { method: "POST", body, headers, redirect: "manual", ...options });
}

async function refresh() {
  clearTimeout(timer);
  pending?.abort();
  pending = new AbortController();
  asked = question();
  try {
    const answer = await send({ signal: pending.signal });
    // The cart has changed, or the session has ended. The page that follows says which.
    if (answer.type === "opaqueredirect") return location.reload();
    if (!answer.ok) throw new Error(answer.statusText);
    show(new DOMParser().parseFromString(await answer.text(), "text/html"));
  } catch (error) {
    // Nothing is lost: the buttons still work, and the server refuses a total that is out of date.
    if (error.name !== "AbortError") asked = null;
  }
}

function show(page) {
  const focused = document.activeElement;
  const isCurrent = asked === question();
  const freshFields = page.querySelector("[data-country]");
  if (freshFields && freshFields.dataset.country !== fields()?.dataset.country) changeFields(freshFields);
  for (const [part, html] of sent) {
    const fresh = page.querySelector(`[data-part="${part.dataset.part}"]`)?.innerHTML ?? "";
    if (fresh === html) continue;
    sent.set(part, (part.innerHTML = fresh));
    pauseOrdering(part.querySelector("[name=place]"));
  }
  if (!focused.isConnected && focused.name) {
    const twin = form.elements[focused.name];
    (twin instanceof RadioNodeList ? [...twin].find((each) => each.checked) : twin)?.focus();
  }
  if (isCurrent) asked = question();
  else refreshIfUseful();
}

function changeFields(fresh) {
  // The buyer, or autofill, may have gone on typing while the answer was on its way.
  for (const field of fresh.querySelectorAll("input, select")) {
    const typed = form.elements[field.name]?.value;
    const fits = !field.options || [...field.options].some((option) => option.value === typed);
    if (typed && fits) field.value = typed;
  }
  // A region picked from one country's list means nothing in another.
  const region = fresh.querySelector("input[name=region]");
  if (region && form.elements.region?.options) region.value = "";
  fields().replaceWith(fresh);
}

function pauseOrdering(button) {
  // A tap that was meant for what stood here a moment ago must not pay a total nobody has read.
  if (!button) return;
  button.disabled = true;
  setTimeout(() => (button.disabled = false), 600);
}

function refreshIfUseful() {
  const otherCountry = fields() && form.elements.country.value !== fields().dataset.country;
  const isComplete = !fields()?.querySelector(":invalid");
  if (otherCountry || (followsTotal && isComplete && question() !== asked)) refresh();
}

form.addEventListener("change", ({ target }) => target.name !== "coupon" && refreshIfUseful());
form.addEventListener("input", ({ target }) => {
  clearTimeout(timer);
  isUnsent = true;
  target.removeAttribute("aria-invalid");
  target.closest(".field")?.querySelector(".errorlist")?.remove();
  // The tick that confirms a doubted code was for the place as it stood.
  if (["region", "postal_code"].includes(target.name)) form.elements.confirmed?.closest(".consent").remove();
  if (!form.querySelector("[aria-invalid=true]")) form.querySelector("[data-while-marked]")?.remove();
  // Half of a coupon's code could be the whole of another's.
  if (target.name !== "coupon") timer = setTimeout(refreshIfUseful, 600);
});
form.addEventListener("submit", (event) => {
  clearTimeout(timer);
  pending?.abort();
  isUnsent = false;
  if (event.submitter?.name !== "use_coupon") return;
  event.preventDefault();
  if (event.submitter.value) form.elements.coupon.value = event.submitter.value;
  refresh();
});
form.addEventListener("keydown", (event) => {
  const { key, target, isComposing } = event;
  if (!followsTotal || key !== "Enter" || isComposing || !target.matches("input")) return;
  event.preventDefault();
  if (target.name === "coupon") return refresh();
  const stops = [...form.querySelectorAll("input:not([type=hidden]), select")];
  stops.slice(stops.indexOf(target) + 1).find((each) => !each.closest("details:not([open])"))?.focus();
});
// A link sends no form, and only what changes the total has been sent as it was typed.
addEventListener("pagehide", () => followsTotal && isUnsent && send({ keepalive: true }).catch(() => {}));
// The browser cannot point at a field that is folded away, so the button would do nothing.
form.addEventListener("invalid", ({ target }) => target.closest("details")?.setAttribute("open", ""), true);
form.dataset.scripted = "";
// On a phone, a marked field may be a screen or two away.
const marked = form.querySelector("[aria-invalid=true]");
marked?.focus();
marked?.scrollIntoView({ block: "center" }); // Focus alone can leave its message under the screen's edge.
