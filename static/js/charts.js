// Draws each chart in the page's theme, and downloads it on white with its legend.

(() => {
  const FONT = 'system-ui, -apple-system, "Segoe UI", Roboto, Arial, sans-serif';
  const PRINT = { paper: "#ffffff", ink: "#1f2329", rule: "#dcd9d2" };
  const CONFIG = { displayModeBar: false, showSendToCloud: false, responsive: true };

  function pageTheme() {
    const style = getComputedStyle(document.documentElement);
    return Object.fromEntries(Object.keys(PRINT).map((name) => [name, style.getPropertyValue(`--${name}`)]));
  }

  function template({ paper, ink, rule }) {
    const axis = { gridcolor: rule, zerolinecolor: rule, linecolor: rule, automargin: true };
    const font = { family: FONT, size: 13, color: ink };
    return { layout: { paper_bgcolor: paper, plot_bgcolor: paper, font, xaxis: axis, yaxis: axis } };
  }

  function save(address, name) {
    Object.assign(document.createElement("a"), { href: address, download: name }).click();
  }

  for (const element of document.querySelectorAll("figure.chart")) {
    const { figure, csv } = JSON.parse(element.querySelector("script").textContent);
    const plot = element.querySelector(".plot");
    Plotly.newPlot(plot, figure.data, { ...figure.layout, template: template(pageTheme()) }, CONFIG);
    matchMedia("(prefers-color-scheme: dark)").addEventListener("change", () => {
      Plotly.relayout(plot, { template: template(pageTheme()) });
    });
    element.addEventListener("click", async ({ target }) => {
      const format = target.dataset.download;
      if (!format) return;
      const name = `${element.id}.${format}`;
      if (format === "csv") {
        // The byte-order mark makes Excel read it as UTF-8.
        return save(URL.createObjectURL(new Blob(["\ufeff", csv], { type: "text/csv" })), name);
      }
      const printed = { data: plot.data, layout: { ...plot.layout, template: template(PRINT) } };
      const size = { width: 900, height: figure.layout.height, scale: format === "png" ? 2 : 1 };
      save(await Plotly.toImage(printed, { format, ...size }), name);
    });
  }
})();
