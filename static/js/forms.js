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
