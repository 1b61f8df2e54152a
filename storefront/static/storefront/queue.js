// Keeps the queue page true. Its words are all in the template: this only shows and hides them.

const PATIENCE_MS = 10_000;

const panel = document.querySelector("[data-queue]");
let address = panel.dataset.poll;
// By the page's own stopwatch, since a buyer's clock may be minutes out.
let opensAt = performance.now() + 1000 * panel.dataset.opensIn;
let nextPoll = null; // Null while a poll is on its way.

// Each part that the page may show, with a mark where it belongs.
const parts = [...panel.querySelector(".queue-parts").children].map((child) => {
  const mark = document.createComment("");
  child.before(mark);
  const element = child.content?.firstElementChild ?? child;
  return { name: element.dataset.part, element, mark };
});
let trueParts = parts.filter(({ element }) => element.isConnected).map(({ name }) => name);

function showParts(names) {
  for (const { name, element, mark } of parts) {
    if (!names.includes(name)) element.remove();
    else if (!element.isConnected) mark.after(element);
  }
}

function write(selector, text) {
  const element = panel.querySelector(selector);
  if (element && element.textContent !== text) element.textContent = text;
}

function spellWait(seconds) {
  const minutes = Math.ceil(seconds / 60);
  const [amount, unit] =
    minutes < 120 ? [minutes, "minute"] : minutes < 2880 ? [minutes / 60, "hour"] : [minutes / 1440, "day"];
  const style = { style: "unit", unit, unitDisplay: "long", maximumFractionDigits: 0 };
  return amount.toLocaleString(document.documentElement.lang, style);
}

function showCountdown() {
  const seconds = Math.max(0, Math.ceil((opensAt - performance.now()) / 1000));
  // A clock face, without the hours when there are none.
  const face = new Date(1000 * seconds).toISOString().slice(seconds < 3600 ? 14 : 11, 19);
  write("[data-opening]", seconds < 86400 ? face : spellWait(seconds));
}

function show(progress) {
  trueParts = progress.parts;
  showParts(trueParts);
  if (progress.position) write('[data-shown="position"]', String(progress.position));
  if (progress.wait_seconds) write("[data-wait]", spellWait(progress.wait_seconds));
  opensAt = performance.now() + 1000 * (progress.opens_in_seconds ?? 0);
  showCountdown();
}

// What the page last knew stays in sight, under a notice that it may be out of date.
function showTrouble(kind) {
  showParts([kind, ...trueParts.filter((name) => name !== "trouble")]);
}

async function poll() {
  clearTimeout(nextPoll);
  nextPoll = null;
  let seconds = 3 + 3 * Math.random();
  let response;
  try {
    response = await fetch(address, { signal: AbortSignal.timeout?.(PATIENCE_MS) });
    // The shop no longer accepts this ticket, and a new page has a new one.
    if (response.status === 404) return location.reload();
    if (!response.ok) throw new Error(response.statusText);
    const progress = await response.json();
    // The shop leads on to the product, with the size that was picked.
    if (progress.done) return location.reload();
    show(progress);
    address = progress.poll_url ?? address;
    seconds = progress.poll_seconds;
  } catch {
    showTrouble(response ? "trouble" : "offline");
    seconds = Math.max(seconds, Math.min(30, Number(response?.headers.get("Retry-After")) || 0));
  }
  nextPoll = setTimeout(poll, 1000 * seconds);
}

function pollNow() {
  if (nextPoll !== null && !document.hidden) poll();
}

// The size that was picked on the way here, which a copy for everyone cannot hold.
function keepChoice(variant) {
  for (const option of panel.querySelectorAll("option")) option.selected ||= option.value === variant;
  const again = parts.find(({ name }) => name === "join").element.querySelector("form");
  again?.append(Object.assign(document.createElement("input"), { type: "hidden", name: "variant", value: variant }));
}

// The page takes the address of the visitor's own, which a reload or a copied link then leads to.
function makeSharedCopyOwn() {
  const variant = location.hash.match(/^#variant=(\d+)$/)?.[1];
  history.replaceState(null, "", location.pathname + (variant ? `?variant=${variant}` : ""));
  for (const next of document.querySelectorAll("input[name=next]")) next.value = location.pathname + location.search;
  const ticket = document.cookie.match(/(?:^|; )queue_ticket="?([\w:.-]+)/)?.[1];
  if (!ticket) return location.reload();
  if (variant) keepChoice(variant);
  address = address.replace("TICKET", ticket);
  poll();
}

showCountdown();
setInterval(showCountdown, 250);
if ("awaitsPoll" in panel.dataset) makeSharedCopyOwn();
else nextPoll = setTimeout(poll, 1000 * panel.dataset.pollSeconds);
// A phone stops the timers of a page that is out of sight.
document.addEventListener("visibilitychange", pollNow);
// The place on the page is not that of whoever signs in next, in another tab.
let owner = globalThis.ownParts;
document.addEventListener("own-parts", () => {
  owner ??= ownParts;
  if (owner.email !== ownParts.email) location.reload();
});
addEventListener("online", pollNow);
addEventListener("offline", () => showTrouble("offline"));
