// Confirmations, double clicks, and parts of a form that depend on a choice.

document.addEventListener("submit", (event) => {
  const question = event.target.dataset.confirm;
  if (question && !confirm(question)) event.preventDefault();
});

// A double click sends a form once. The wait is short, since the person may stop the page loading.
const RESEND_MILLISECONDS = 3000;
let sent = null;
addEventListener("pageshow", () => (sent = null));
addEventListener("submit", (event) => {
  if (event.defaultPrevented || event.target.getAttribute("method") !== "post") return;
  if (sent?.form === event.target && event.timeStamp - sent.at < RESEND_MILLISECONDS) event.preventDefault();
  else sent = { form: event.target, at: event.timeStamp };
});

for (const part of document.querySelectorAll("[data-shown-when]")) {
  const [name, ...value] = part.dataset.shownWhen.split("=");
  const control = part.closest("form").elements[name];
  const update = () => {
    part.hidden = part.disabled = control.value !== value.join("=");
  };
  control.addEventListener("change", update);
  addEventListener("pageshow", update);
  update();
}

// A link to something that is folded away unfolds it.
function reveal() {
  const target = document.getElementById(location.hash.slice(1));
  const fold = target?.closest("details");
  if (fold) {
    fold.open = true;
    target.scrollIntoView();
  }
}
addEventListener("hashchange", reveal);
reveal();
