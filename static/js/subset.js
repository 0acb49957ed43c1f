// The live count of the documents that a form's conditions choose.

const TYPING_PAUSE_MILLISECONDS = 250;

for (const report of document.querySelectorAll("[data-counts]")) {
  const form = report.closest("form");
  const [status, values] = [report.querySelector("[role=status]"), report.querySelector("dl")];
  let timer, latest;

  async function count() {
    const query = new URLSearchParams();
    for (const line of form.elements.where.value.split("\n")) if (line.trim()) query.append("where", line);
    const corpus = encodeURIComponent(form.elements.corpus.value);
    const asked = (latest = fetch(`${report.dataset.counts}/${corpus}/subset?${query}`).then((response) => response.json()));
    const found = await asked.catch(() => ({ detail: "The documents could not be counted." }));
    if (asked !== latest) return;
    status.classList.toggle("refused", !found.summary);
    status.textContent = found.summary ? [found.summary, ...found.notes].join(" ") : found.detail;
    // The last values stay while a condition is half typed, since they are what it is typed from.
    if (!found.columns) return;
    const cell = (tag, textContent) => Object.assign(document.createElement(tag), { textContent });
    values.replaceChildren(...Object.entries(found.columns).flatMap(([name, held]) => [cell("dt", name), cell("dd", held)]));
  }

  form.addEventListener("input", ({ target }) => {
    if (target.name !== "where" && target.name !== "corpus") return;
    if (target.name === "corpus") values.replaceChildren();
    clearTimeout(timer);
    timer = setTimeout(count, TYPING_PAUSE_MILLISECONDS);
  });
  addEventListener("pageshow", count);
}
