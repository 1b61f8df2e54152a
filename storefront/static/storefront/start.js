// The start of the storefront's one script, which storefront/assets.py joins. It runs before the page is drawn.
"use strict";

// The shop gives a shared copy to someone with a session only while this cookie is 1.
const sessionCookie = {
  exists: () => /(^|; )completes_pages=/.test(document.cookie),
  set(hasSession) {
    const secure = location.protocol === "https:" ? "; secure" : "";
    document.cookie = `completes_pages=1; path=/; samesite=lax; max-age=${hasSession ? 30 * 86400 : 0}${secure}`;
  },
};

{
  const { dataset, classList } = document.documentElement;
  if ("hasSession" in dataset) sessionCookie.set(true);
  else if (!("shared" in dataset)) sessionCookie.set(false);
  // What may be wrong for this visitor can be neither seen nor pressed until the shop has said.
  else if (dataset.ownParts && sessionCookie.exists()) classList.add("awaits-account", "awaits-sale");
}

// This comes before any deferred script. A theme's page may still load a file by its own name.
function runWhenRead(name, selector, script) {
  const run = () => {
    if (document.querySelector(selector) && !document.querySelector(`script[src*="storefront/${name}"]`)) script();
  };
  document.addEventListener("readystatechange", run, { once: true });
}
