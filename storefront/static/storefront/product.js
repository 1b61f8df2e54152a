// Keeps an open product page, drop page or turn's clock in step with the sale. The shop renders the
// parts that change, and this puts them in place without replacing the controls that the buyer is using.

const page = document.querySelector("[data-follow]");
const outOfDate = page.querySelector("[data-out-of-date]");
const SHORTEST_WAIT = 2;
const LONGEST_RETRY = 60;

// A control that leaves the page, as in a pause, comes back as the same element with its value.
const controls = new Map([...page.querySelectorAll("[data-live] [id]")].map((each) => [each.id, each]));
let focused = null;

const root = document.documentElement;
// Without cookies the answer is the copy that all share, and with them it is the visitor's own.
let isOwn = !("withoutCookies" in page.dataset || "ownParts" in root.dataset);
let hasSession = "hasSession" in root.dataset;
let needsCookies = false;
let wantsCart = false;
let shownAt = Date.parse(document.documentElement.dataset.now) || 0;
let shownParts = "";
let wait = SHORTEST_WAIT;
let failures = 0;
let asking = false;
let timer;

function updateChildren(parent, model) {
  const unused = new Set(parent.childNodes);
  const children = [...model.childNodes].map((wanted) => {
    const same = wanted.id
      ? controls.get(wanted.id)
      : [...unused].find((child) => !child.id && child.nodeName === wanted.nodeName);
    const child = same ?? wanted.cloneNode(false);
    unused.delete(child);
    if (child.id) controls.set(child.id, child);
    update(child, wanted);
    return child;
  });
  unused.forEach((child) => child.remove());
  let next = parent.firstChild;
  for (const child of children) {
    if (child === next) next = next.nextSibling;
    else parent.insertBefore(child, next);
  }
}

function update(node, wanted) {
  if (node.nodeType !== Node.ELEMENT_NODE) {
    if (node.data !== wanted.data) node.data = wanted.data;
    return;
  }
  if (node.checked || node === document.activeElement) wanted.removeAttribute("disabled");
  for (const name of node.getAttributeNames()) {
    if (!wanted.hasAttribute(name) && name !== "checked") node.removeAttribute(name);
  }
  for (const { name, value } of wanted.attributes) {
    if (node.getAttribute(name) !== value) node.setAttribute(name, value);
  }
  if (!node.matches(".countdown")) updateChildren(node, wanted);
}

function show(parts) {
  if (document.activeElement !== document.body) focused = document.activeElement;
  for (const part of page.querySelectorAll("[data-live]")) {
    if (!(part.dataset.live in parts)) continue;
    const model = document.createElement("template");
    model.innerHTML = parts[part.dataset.live];
    updateChildren(part, model.content);
  }
  if (document.activeElement === document.body) focused?.focus({ preventScroll: true });
  shopClock.show();
}

// Returns the seconds until it is worth asking again.
async function ask() {
  const signal = AbortSignal.timeout?.(10_000);
  const [askedOwn, askedCart] = [isOwn, wantsCart];
  const credentials = isOwn || needsCookies ? "same-origin" : "omit";
  const headers = root.lang ? { "Accept-Language": root.lang } : {};
  const address = page.dataset.follow + (wantsCart ? "?cart" : "");
  const response = await fetch(address, { credentials, headers, signal, cache: "no-store" });
  if (!response.ok) {
    // A proxy in front of the shop may want a cookie or a password.
    if ([401, 403].includes(response.status)) needsCookies = true;
    return backOff(Number(response.headers.get("Retry-After")) || 0);
  }
  const { now, parts, longest_wait: longestWait, follows_shared_copy: mayShare } = await response.json();
  failures = 0;
  // A theme may word these parts for each customer.
  if (credentials === "omit" && hasSession && !response.headers.has("X-For-Everybody")) needsCookies = true;
  if (isOwn !== askedOwn || wantsCart !== askedCart || (needsCookies && credentials === "omit")) return 0;
  [isOwn, wantsCart] = [isOwn && !mayShare, false];
  shopClock.correct(now, response);
  // A kept copy can be older than what the page already shows.
  if (askedOwn || Date.parse(now) >= shownAt) {
    const arrived = JSON.stringify(parts);
    wait = arrived === shownParts ? Math.min(wait * 1.15, longestWait) : SHORTEST_WAIT;
    [shownAt, shownParts] = [Date.parse(now), arrived];
    show(parts);
  }
  if (askedOwn) root.classList.remove("awaits-sale");
  return [...page.querySelectorAll(".countdown")].some(shopClock.hasEnded) ? 1 : wait;
}

function backOff(atLeast) {
  failures += 1;
  root.classList.remove("awaits-sale");
  return Math.max(atLeast * 1.25, Math.min(SHORTEST_WAIT * 2 ** failures, LONGEST_RETRY));
}

async function follow() {
  if (document.hidden || asking || page.closest("[data-preview]")) return;
  asking = true;
  const seconds = await ask().catch(() => backOff(0));
  asking = false;
  outOfDate.hidden = failures < 2;
  followIn(seconds);
}

// Spread out, so that a crowd does not ask in the same instant.
function followIn(seconds) {
  clearTimeout(timer);
  timer = setTimeout(follow, seconds * (800 + Math.random() * 400));
}

// The chosen variant's photo goes first. One that has none gets the product's own order back.
const gallery = page.querySelector(".gallery");
const photos = [...(gallery?.children ?? [])];

function showPhoto() {
  const chosen = page.querySelector("[name=variant]:is(:checked, [type=hidden])")?.value;
  const first = photos.find((each) => each.dataset.variants?.split(" ").includes(chosen)) ?? photos[0];
  if (!first || first === gallery.firstElementChild) return;
  if (photos[0].sizes) first.sizes = photos[0].sizes;
  for (const each of photos) {
    each.hidden = each !== first && each.matches("[data-only-when-chosen], .blank");
  }
  gallery.replaceChildren(first, ...photos.filter((each) => each !== first));
  gallery.scrollTo({ left: 0 });
}

showPhoto();
page.addEventListener("change", showPhoto);
page.addEventListener("countdown-ended", (event) => {
  event.preventDefault();
  if (!failures) followIn(Math.random());
});
// With the size in the address, it survives a reload, a like, a refusal and signing in.
page.addEventListener("change", ({ target }) => {
  if (target.name !== "variant") return;
  const address = new URL(location);
  address.searchParams.set("variant", target.value);
  history.replaceState(history.state, "", address);
});
// It also goes along to a raffle or a waitlist.
page.querySelector("[data-live=ways_in]")?.addEventListener("click", ({ target }) => {
  const [link, size] = [target.closest("a"), page.querySelector("[name=variant]:checked")];
  if (link && size) link.search = `variant=${size.value}`;
});
// A drop's video starts by itself, unless the visitor has asked for less motion.
if (!matchMedia("(prefers-reduced-motion)").matches) page.querySelector(".hero video")?.play().catch(() => {});
document.addEventListener("pointerdown", () => (focused = null));
document.addEventListener("visibilitychange", () => followIn(0));

function followOwn() {
  const own = globalThis.ownParts;
  const cart = page.querySelector("[data-live=drop_cart]");
  if (!own.cart_size) cart?.replaceChildren();
  [hasSession, isOwn, wantsCart] = [own.has_session, own.has_own_in_sale, Boolean(cart && own.cart_size)];
  followIn(0);
}

document.addEventListener("own-parts", followOwn);
if (globalThis.ownParts) followOwn();
else followIn("shared" in root.dataset && !root.classList.contains("awaits-sale") ? 0 : SHORTEST_WAIT);
