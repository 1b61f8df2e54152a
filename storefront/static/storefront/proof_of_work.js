// Solves a challenge when a guarded form is sent. Not sooner: the page may be a shared copy.

(() => {
  const { actions, challenges, working } = document.querySelector("[data-challenges]").dataset;
  const ROUTES = {
    join: /^\/queue\/(drops\/)?\d+\/join\/$/,
    enter: /^\/(raffles|waitlist)\/\d+\/$/,
    signup: /^\/accounts\/signup\/$/,
  };
  const PATIENCE_MS = 10_000;
  let isSolving = false;
  let solvedForm = null;

  const toBytes = (hex) => Uint8Array.from(hex.match(/../g), (pair) => parseInt(pair, 16));
  const toHex = (bytes) => Array.from(bytes, (byte) => byte.toString(16).padStart(2, "0")).join("");

  async function derive({ nonce, salt, cost, keyLength }, counter) {
    const password = toBytes(nonce + counter.toString(16).padStart(8, "0"));
    const key = await crypto.subtle.importKey("raw", password, "PBKDF2", false, ["deriveBits"]);
    const how = { name: "PBKDF2", hash: "SHA-256", salt: toBytes(salt), iterations: cost };
    return toHex(new Uint8Array(await crypto.subtle.deriveBits(how, key, 8 * keyLength)));
  }

  async function solve(action) {
    const options = { cache: "no-store", signal: AbortSignal.timeout?.(PATIENCE_MS) };
    const response = await fetch(challenges.replace("ACTION", action), options);
    if (!response.ok) throw new Error(response.statusText);
    const challenge = await response.json();
    for (let counter = 0; ; counter++) {
      const derivedKey = await derive(challenge.parameters, counter);
      if (derivedKey.startsWith(challenge.parameters.keyPrefix)) {
        return btoa(JSON.stringify({ challenge, solution: { counter, derivedKey } }));
      }
    }
  }

  function actionOf(form, button) {
    // An `update` only asks for another country's fields.
    if (button?.name === "update") return undefined;
    const target = button?.getAttribute("formaction") ?? form.getAttribute("action") ?? "";
    const { pathname } = new URL(target, location.href);
    return actions.split(",").find((action) => ROUTES[action].test(pathname));
  }

  const make = (tag, properties) => Object.assign(document.createElement(tag), properties);

  document.addEventListener("submit", async (event) => {
    const { target: form, submitter: button } = event;
    const action = actionOf(form, button);
    if (!action || form === solvedForm || event.defaultPrevented) return;
    event.preventDefault();
    if (isSolving) return;
    isSolving = true;
    const notice = make("p", { className: "notice", role: "status", textContent: working });
    form.append(notice);
    // The form is sent even without a solution. The shop may need none, and says so if it does.
    const value = await solve(action).catch(() => "");
    // A form ignores being sent while its own submit event is still under way.
    await new Promise((resolve) => setTimeout(resolve));
    notice.remove();
    form.querySelector("[name=proof_of_work]")?.remove();
    form.append(make("input", { type: "hidden", name: "proof_of_work", value }));
    isSolving = false;
    // A live page may have replaced the button meanwhile.
    const sender = button?.form === form ? button : button?.id && document.getElementById(button.id);
    if (!form.isConnected || (button && sender?.form !== form)) return;
    solvedForm = form;
    form.requestSubmit(sender || null);
    solvedForm = null;
  });
})();
