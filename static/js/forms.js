// Confirmations, double clicks, forms that are not lost, and parts of a form that depend on a choice.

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

// What was typed is kept with the page's entry in the history, so a reload or the Back button finds it again.
for (const form of document.querySelectorAll("form[data-remembered]")) {
  const tick = (control) => control.type === "checkbox";
  const key = (control) => (tick(control) ? `${control.name}=${control.value}` : control.name);
  const typed = new Map(history.state?.typed);
  const restore = () => {
    for (const control of form.elements) {
      if (typed.has(key(control))) control[tick(control) ? "checked" : "value"] = typed.get(key(control));
    }
  };
  form.addEventListener("input", ({ target }) => {
    if (target.type === "file") return;
    typed.set(key(target), tick(target) ? target.checked : target.value);
    history.replaceState({ typed: [...typed] }, "");
  });
  addEventListener("pageshow", restore);
  restore();
}

// A link that `data-carries` takes the fields that it names, or else all of its form's, along in its query.
document.addEventListener("click", ({ target }) => {
  const link = target.closest("a[data-carries]");
  if (!link) return;
  const query = new URLSearchParams(link.search);
  for (const [name, value] of new FormData(link.closest("form"))) {
    const wanted = !link.dataset.carries || link.dataset.carries.split(" ").includes(name);
    if (wanted && typeof value === "string" && value) query.set(name, value);
  }
  link.search = query;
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
