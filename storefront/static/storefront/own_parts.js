// Completes a shared copy for someone with a session: their links, their cart's count and their likes.

const root = document.documentElement;
const address = document.querySelector("[data-own-sale]")?.dataset.ownSale ?? root.dataset.ownParts;
const LONGEST_RETRY = 60;

// What a template holds is for the kinds of visitor that it names, and so is an element with `data-for`.
const optional = [...document.querySelectorAll("[data-for]")].map((each) => {
  const mark = document.createComment("");
  const nodes = each.content ? [...each.content.childNodes] : [each];
  each.before(mark);
  if (each.content) each.remove();
  return { mark, nodes, kinds: each.dataset.for.split(" ") };
});
// The link for browsers without scripts also serves one whose calls keep failing.
const wayOut = Object.assign(document.createElement("div"), { className: "own-page" });
const noScript = document.querySelector("noscript.own-page");
wayOut.innerHTML = noScript?.textContent ?? "";
let failures = 0;
let latest = 0;
let retry;

function show(own) {
  const kinds = [own.kind, own.needs_account && `${own.kind}-may-not-buy`, own.cart_size && "cart"];
  for (const { mark, nodes, kinds: wanted } of optional) {
    if (!wanted.some((kind) => kinds.includes(kind))) nodes.forEach((node) => node.remove());
    else if (!nodes[0].isConnected) mark.after(...nodes);
  }
  for (const each of document.querySelectorAll("[data-own]")) each.textContent = own[each.dataset.own];
  for (const heart of document.querySelectorAll("[data-like]")) {
    const isLiked = own.liked.includes(heart.dataset.like);
    const label = heart.dataset.like === "product" ? own.like_count : null;
    heart.value = isLiked ? "no" : "yes";
    heart.setAttribute("aria-pressed", isLiked);
    heart.textContent = `${isLiked ? "♥" : "♡"} ${label ?? heart.textContent.slice(2)}`;
  }
}

async function complete() {
  clearTimeout(retry);
  const call = ++latest;
  let own;
  try {
    const response = await fetch(address, { cache: "no-store", signal: AbortSignal.timeout?.(10_000) });
    if (response.ok) own = await response.json();
  } catch {
    // It is tried again below.
  }
  if (call !== latest) return;
  if (own) {
    failures = 0;
    wayOut.remove();
    sessionCookie.set(own.has_session);
    show(own);
    root.classList.remove("awaits-account");
    if (!own.has_own_in_sale) root.classList.remove("awaits-sale");
    globalThis.ownParts = own; // A theme's own tag may bring product.js after the event.
    document.dispatchEvent(new Event("own-parts"));
  } else {
    retry = setTimeout(complete, Math.min(2 ** failures++, LONGEST_RETRY) * (800 + Math.random() * 400));
    if (failures === 3) noScript?.after(wayOut);
    // Nobody is kept from buying by this: the shop checks every press, and joining again keeps a place.
    root.classList.remove("awaits-sale");
  }
}

if (root.classList.contains("awaits-account")) complete();
// They may have signed in or out, or filled their cart, in another tab.
document.addEventListener("visibilitychange", () => {
  if (!document.hidden && (latest || sessionCookie.exists())) complete();
});
