// The form works without this. It saves pressing "Show the refund" after each choice.

const form = document.querySelector("#return");
const quote = form.querySelector("[data-quote]");
const button = form.elements.update;
let pending;

async function refresh() {
  pending?.abort();
  pending = new AbortController();
  const body = new URLSearchParams(new FormData(form));
  body.set("update", "");
  try {
    const answer = await fetch(form.action, { method: "POST", body, redirect: "manual", signal: pending.signal });
    const page = new DOMParser().parseFromString(await answer.text(), "text/html");
    quote.replaceChildren(...page.querySelector("[data-quote]").childNodes);
  } catch (error) {
    if (error.name === "AbortError") return;
    // An amount for an earlier choice must not stay, and the button can still ask.
    quote.querySelectorAll("p").forEach((text) => text.remove());
    button.style.display = "";
  }
}

button.style.display = "none";
form.addEventListener("input", ({ target }) => target.name !== "reason" && refresh());
form.addEventListener("submit", () => pending?.abort());
