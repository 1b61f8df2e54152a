const { clientKey, request } = JSON.parse(document.getElementById("toss-window").textContent);
const button = document.getElementById("pay");
const problem = document.getElementById("problem");

async function openWindow() {
  if (!window.TossPayments) {
    problem.textContent = problem.dataset.notLoaded;
    return;
  }
  button.disabled = true;
  problem.textContent = "";
  try {
    const payment = TossPayments(clientKey).payment({ customerKey: TossPayments.ANONYMOUS });
    await payment.requestPayment(request);
  } catch (error) {
    problem.textContent = error.message;
  } finally {
    button.disabled = false;
  }
}

button.addEventListener("click", openWindow);
openWindow();
