// Every page works without this. It only keeps clocks and waiting pages moving.

// The server's clock, since a buyer's may be minutes out.
const skew = Date.parse(document.documentElement.dataset.now) - Date.now();

function spell(seconds) {
  const two = (number) => String(Math.floor(number)).padStart(2, "0");
  const days = seconds >= 86400 ? `${Math.floor(seconds / 86400)}d ` : "";
  const hours = seconds >= 3600 ? `${two((seconds / 3600) % 24)}:` : "";
  return `${days}${hours}${two((seconds / 60) % 60)}:${two(seconds % 60)}`;
}

function countDown(clock) {
  const left = Date.parse(clock.dateTime) - Date.now() - skew;
  clock.textContent = spell(Math.max(0, Math.ceil(left / 1000)));
  if (left > 0) setTimeout(countDown, left % 1000 || 1000, clock);
  // Spread out, so that a crowd does not reload in the same instant.
  else setTimeout(() => location.reload(), 200 + Math.random() * 1500);
}

async function poll(panel) {
  let seconds = 2;
  try {
    const { done, shown = {} } = await (await fetch(panel.dataset.poll)).json();
    if (done) return location.reload();
    for (const part of panel.querySelectorAll("[data-shown]")) {
      const text = String(shown[part.dataset.shown]);
      if (part.textContent !== text) part.textContent = text;
    }
    // Those far back ask less often.
    seconds = Math.min(20, 2 + (shown.position ?? 0) / 100);
  } catch {
    seconds = 5;
  }
  setTimeout(poll, seconds * (800 + Math.random() * 400), panel);
}

document.querySelectorAll(".countdown").forEach(countDown);
document.querySelectorAll("[data-poll]").forEach((panel) => setTimeout(poll, 1000, panel));
// A page that the Back button brings out of memory would show an old clock and a used form.
addEventListener("pageshow", (event) => event.persisted && location.reload());
