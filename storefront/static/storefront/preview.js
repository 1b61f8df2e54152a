// The buttons look as they will for buyers, but lead only to the notice that says why they do nothing.
function explain(event) {
  event.preventDefault();
  event.stopPropagation();
  document.getElementById("preview-notice").focus();
}

const preview = document.querySelector("[data-preview]");
preview.addEventListener("submit", explain, { capture: true });
preview.addEventListener("click", (event) => event.target.closest("[data-live] a:not([href^='/preview/'])") && explain(event), { capture: true });
