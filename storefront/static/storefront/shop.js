// Every page works without this. It only keeps clocks and waiting pages moving.

// The shop's clock, since a buyer's may be minutes out.
globalThis.shopClock = (() => {
  // A kept copy is never this many milliseconds behind, so the buyer's clock has been changed.
  const JUMP = 5000;
  let skew = Date.parse(document.documentElement.dataset.now) - Date.now();
  const announced = new WeakMap();

  const left = (clock) => Date.parse(clock.dateTime) - Date.now() - skew;
  const hasEnded = (clock) => left(clock) <= 0;

  const inDays = (count) =>
    count.toLocaleString(document.documentElement.lang || "en", { style: "unit", unit: "day", unitDisplay: "narrow" });

  function spell(seconds) {
    const two = (number) => String(Math.floor(number)).padStart(2, "0");
    const days = seconds >= 86400 ? `${inDays(Math.floor(seconds / 86400))} ` : "";
    const hours = seconds >= 3600 ? `${two((seconds / 3600) % 24)}:` : "";
    return `${days}${hours}${two((seconds / 60) % 60)}:${two(seconds % 60)}`;
  }

  // The page reloads, unless a script that keeps it up to date cancels the event.
  function announceEnd(clock) {
    announced.set(clock, clock.dateTime);
    const event = new Event("countdown-ended", { bubbles: true, cancelable: true });
    // Spread out, so that a crowd does not reload in the same instant.
    if (clock.dispatchEvent(event)) setTimeout(() => location.reload(), 200 + Math.random() * 1500);
  }

  function show() {
    for (const clock of document.querySelectorAll(".countdown")) {
      const text = spell(Math.max(0, Math.ceil(left(clock) / 1000)));
      if (clock.textContent !== text) clock.textContent = text;
    }
  }

  function tick() {
    show();
    for (const clock of document.querySelectorAll(".countdown")) {
      if (hasEnded(clock) && announced.get(clock) !== clock.dateTime) announceEnd(clock);
    }
  }

  // `now` is when an answer was made. Caches and the network only add delay, so the latest wins.
  function correct(now, { headers }) {
    const aged = Date.parse(now) + 1000 * (Number(headers.get("Age")) || 0);
    const seen = Math.max(aged, Date.parse(headers.get("Date")) || 0) - Date.now();
    if (seen > skew || seen < skew - JUMP) skew = seen;
  }

  return { tick, show, hasEnded, correct };
})();

async function checkClock(address) {
  const response = await fetch(address, { cache: "no-store" });
  shopClock.correct((await response.json()).now, response);
}

async function poll(panel) {
  let seconds = 2;
  try {
    const { done } = await (await fetch(panel.dataset.poll)).json();
    if (done) return location.reload();
  } catch {
    seconds = 5;
  }
  setTimeout(poll, seconds * (800 + Math.random() * 400), panel);
}

shopClock.show();
setInterval(shopClock.tick, 200);
// A shared page may have been made a while ago. A product's page learns the time as it polls.
const { clock: clockAddress } = document.documentElement.dataset;
if (clockAddress && document.querySelector(".countdown") && !document.querySelector("[data-follow]")) {
  checkClock(clockAddress).catch(() => {});
}
// The queue page has a script of its own.
document.querySelectorAll("[data-poll]:not([data-queue])").forEach((panel) => setTimeout(poll, 1000, panel));
// A page that the Back button brings out of memory would show an old clock and a used form.
addEventListener("pageshow", (event) => event.persisted && location.reload());
// Each showing of the page gets an id, by which the shop tells a double tap from a second addition.
addEventListener("pageshow", () => {
  for (const field of document.querySelectorAll("input[name=press]")) {
    field.value = crypto.getRandomValues(new Uint32Array(3)).join("-");
  }
});

// With scripts, the queue page can be the copy that everyone shares.
addEventListener("formdata", ({ target, formData }) => {
  if (target.matches('[action$="/join/"], :has([formaction$="/join/"])')) formData.set("scripts", "1");
}, true);

// An address that was typed on one sign-in form follows the buyer to the next, and stays out of URLs.
function carryEmail(panel) {
  const field = panel.querySelector("input[type=email]:enabled");
  if (field) field.value ||= sessionStorage.getItem("typed-email") ?? "";
  sessionStorage.removeItem("typed-email");
  panel.addEventListener("click", ({ target }) => {
    if (field && target.closest("a")) sessionStorage.setItem("typed-email", field.value);
  });
}
try {
  document.querySelectorAll(".account").forEach(carryEmail);
} catch {
  // The browser refuses storage, so the buyer types it again.
}

// On a phone a form's error can be below the screen, and the page then looks as if nothing had happened.
document.querySelector(".account .errorlist")?.scrollIntoView({ block: "center" });

// A link's campaign goes with this tab's forms to the report. A cookie would split the shared pages' caches.
try {
  const source = new URLSearchParams(location.search).get("utm_source") || sessionStorage.getItem("utm_source");
  if (source) {
    sessionStorage.setItem("utm_source", source.slice(0, 200));
    document.addEventListener("formdata", ({ target, formData }) => {
      if (target.matches("[method=post]") && new URL(target.getAttribute("action") ?? "", location).origin === location.origin) {
        formData.set("utm_source", source.slice(0, 200));
      }
    }, true);
  }
} catch {
  // The browser refuses storage, so only a form on the link's own page tells.
}
