// Works a raffle's draw out again in the browser, from the seed and the published tickets.

(() => {
  const check = document.getElementById("draw-check");
  const { commitment, seed, ticket, rank, tickets: ticketsUrl } = check.dataset;
  const AT_ONCE = 2000;

  // A commitment proves something only to someone who saw it before the draw.
  let noted = null;
  try {
    const key = `commitment of ${ticket}`;
    if (ticket && !seed && !localStorage.getItem(key)) localStorage.setItem(key, commitment);
    noted = ticket && localStorage.getItem(key);
  } catch {
    // Storage is blocked, so the entrant compares it by eye.
  }
  if (!seed) return;

  const start = check.querySelector("[data-start]");
  const say = (name, facts = {}) => {
    for (const line of check.querySelectorAll("[data-says]")) {
      line.hidden = !name.split(" ").includes(line.dataset.says);
    }
    for (const [fact, value] of Object.entries(facts)) {
      check.querySelector(`[data-fact=${fact}]`).textContent = value;
    }
  };

  async function sha256(text) {
    const digest = await crypto.subtle.digest("SHA-256", new TextEncoder().encode(text));
    return Array.from(new Uint8Array(digest), (byte) => byte.toString(16).padStart(2, "0")).join("");
  }

  async function isInOrder(tickets) {
    let last = "";
    for (let from = 0; from < tickets.length; from += AT_ONCE) {
      const some = tickets.slice(from, from + AT_ONCE);
      for (const hash of await Promise.all(some.map((each) => sha256(`${seed}:${each}`)))) {
        if (hash <= last) return false;
        last = hash;
      }
    }
    return true;
  }

  async function verdict() {
    if (noted && noted !== commitment) return say("changed");
    if ((await sha256(seed)) !== commitment) return say("wrong-seed");
    const response = await fetch(ticketsUrl, { credentials: "omit" });
    if (!response.ok) throw new Error(response.statusText);
    const tickets = (await response.text()).split("\n").filter(Boolean);
    if (!(await isInOrder(tickets))) return say("wrong-order");
    if (!rank) return say("right");
    const found = tickets.indexOf(ticket) + 1;
    if (found !== Number(rank)) return say("wrong-rank");
    return say(noted ? "right yours noted" : "right yours", { rank: found });
  }

  async function run() {
    start.hidden = true;
    say("working");
    try {
      await verdict();
    } catch {
      say("failed");
      start.hidden = false;
    }
  }

  start.querySelector("button").addEventListener("click", run);
  if (!crypto.subtle) say("insecure");
  else if ("atOnce" in check.dataset) run();
  else start.hidden = false;
})();
