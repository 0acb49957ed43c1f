// Redraws the tree as it is typed. While the YAML is wrong, the last good drawing stays.

(() => {
  const source = document.querySelector("[data-drawn-by]");
  if (!source) return;
  let timer;
  let latest;

  async function redraw() {
    const address = (latest = `${source.dataset.drawnBy}?${new URLSearchParams({ tree_yaml: source.value })}`);
    const html = await fetch(address).then((response) => response.text(), () => "");
    const page = new DOMParser().parseFromString(html, "text/html");
    if (address !== latest || !page.getElementById("refusal")) return;
    document.getElementById("refusal").replaceWith(page.getElementById("refusal"));
    if (source.form.method === "get") {
      history.replaceState(null, "", `?${new URLSearchParams(new FormData(source.form))}`);
    }
    const chart = page.getElementById("tree");
    if (!chart) return;
    document.querySelectorAll("#drawing .plot").forEach((plot) => Plotly.purge(plot));
    document.getElementById("drawing").replaceChildren(chart);
    drawChart(chart);
  }

  source.addEventListener("input", () => {
    clearTimeout(timer);
    timer = setTimeout(redraw, 250);
  });
  // A fold that is open from the start reports a toggle too, though perhaps before this runs.
  const fold = source.closest("details");
  fold?.addEventListener("toggle", () => fold.open && redraw());
  if (fold?.open) redraw();
})();
