// Growing a lexicon: a phrase's passages open below it, and a recruit is accepted or rejected, never both.

document.addEventListener("click", async (event) => {
  const link = event.target.closest("a[data-passages]");
  if (!link || event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  const row = link.closest("tr");
  const open = link.ariaExpanded === "true";
  link.ariaExpanded = !open;
  if (open) return row.nextElementSibling.remove();
  const cell = row.parentElement.insertRow(row.sectionRowIndex + 1).insertCell();
  Object.assign(cell, { colSpan: row.cells.length, className: "passages", textContent: "Loading…" });
  const html = await fetch(link.href).then((response) => response.text(), () => "");
  const passages = new DOMParser().parseFromString(html, "text/html").getElementById("passages");
  passages?.removeAttribute("id");
  cell.replaceChildren(passages ?? "The passages could not be loaded.");
});

document.addEventListener("input", ({ target }) => {
  if (!target.checked) return;
  for (const other of target.closest("tr")?.querySelectorAll(":checked") ?? []) {
    if (other !== target) other.click();
  }
});
