// Confirmations, and parts of a form that depend on a choice.

document.addEventListener("submit", (event) => {
  const question = event.target.dataset.confirm;
  if (question && !confirm(question)) event.preventDefault();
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
