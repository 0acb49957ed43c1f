// Redraws the tree as it is typed. While the YAML is wrong, the last good drawing stays.

(() => {
  const form = document.getElementById("tree-form");
  let timer;
  let latest;

  async function redraw() {
    const address = (latest = `${form.action}?${new URLSearchParams(new FormData(form))}`);
    const html = await fetch(address).then((response) => response.text(), () => "");
    const page = new DOMParser().parseFromString(html, "text/html");
    if (address !== latest || !page.getElementById("refusal")) return;
    document.getElementById("refusal").replaceWith(page.getElementById("refusal"));
    history.replaceState(null, "", address);
    const chart = page.getElementById("tree");
    if (!chart) return;
    document.querySelectorAll("#drawing .plot").forEach((plot) => Plotly.purge(plot));
    document.getElementById("drawing").replaceChildren(chart);
    drawChart(chart);
  }

  form.addEventListener("input", () => {
    clearTimeout(timer);
    timer = setTimeout(redraw, 250);
  });
})();
