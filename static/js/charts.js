// Draws each chart in the page's theme, and downloads it on white with its title and legend.

const drawChart = (() => {
  const FONT = 'system-ui, -apple-system, "Segoe UI", Roboto, Arial, sans-serif';
  const PRINT = { paper: "#ffffff", ink: "#1f2329", rule: "#dcd9d2" };
  const CONFIG = { displayModeBar: false, showSendToCloud: false, responsive: true };
  const PRINT_WIDTH = 900;
  const PHONE_WIDTH = 520;
  const LETTER_WIDTH = 7.6;
  const NOTE_LINE = 16;
  const NOTE_LETTERS = 130;

  function pageTheme() {
    const style = getComputedStyle(document.documentElement);
    return Object.fromEntries(Object.keys(PRINT).map((name) => [name, style.getPropertyValue(`--${name}`)]));
  }

  function template({ paper, ink, rule }) {
    // Fixed ranges leave a finger free to scroll the page.
    const axis = { gridcolor: rule, zerolinecolor: rule, linecolor: rule, automargin: true, fixedrange: true };
    axis.title = { font: { size: 13 }, standoff: 8 };
    const font = { family: FONT, size: 13, color: ink };
    return {
      data: { bar: [{ marker: { line: { color: paper, width: 1 } } }] },
      layout: {
        paper_bgcolor: paper, plot_bgcolor: paper, font, xaxis: axis, yaxis: axis,
        annotationdefaults: { bgcolor: paper }, hoverlabel: { font: { family: FONT } },
      },
    };
  }

  // A part of a bar gets its ideology's name beside its figure, where there is room for both.
  function named(data, width) {
    return data.map((trace) => {
      if (trace.type !== "bar" || !trace.text) return trace;
      const fits = (label, at) => trace.x[at] * width > LETTER_WIDTH * label.length;
      const text = trace.text.map((figure, at) => [`${trace.name} ${figure}`, figure].find((label) => fits(label, at)) ?? "");
      return { ...trace, text };
    });
  }

  const withLabels = (figure, labels, width) => (labels.length ? labelLines(figure, labels, width, FONT) : figure.layout);

  function footnote(note) {
    const lines = note.match(new RegExp(`\\S.{0,${NOTE_LETTERS}}(?=\\s|$)|\\S+`, "g")) ?? [];
    return lines.map((textContent) => Object.assign(document.createElement("i"), { textContent }).innerHTML);
  }

  function save(address, name) {
    Object.assign(document.createElement("a"), { href: address, download: name }).click();
  }

  // The legend goes down the right side, where it has room however many ideologies there are.
  function image(data, plain, { title, note, labels }, format) {
    const layout = withLabels({ data, layout: plain }, labels, PRINT_WIDTH - 12);
    const lines = footnote(note);
    const below = lines.length ? NOTE_LINE * lines.length + 24 : 0;
    const entries = data.filter((trace) => trace.name && trace.showlegend !== false).length;
    const text = Object.assign(document.createElement("b"), { textContent: title }).outerHTML;
    const { l, r, t, b } = layout.margin;
    const printed = {
      ...structuredClone(layout),
      template: template(PRINT),
      title: { text, x: 0.015, y: 1, yanchor: "top", pad: { t: 14 }, font: { size: 16 } },
      margin: { l: l + 12, r: Math.max(r, 24), t: t + 44, b: b + 8 + below },
      showlegend: entries > 0,
      legend: { x: 1.03, y: 1, traceorder: "normal" },
    };
    const corner = { xref: "paper", yref: "paper", x: 0, y: 0, xanchor: "left", yanchor: "top", yshift: -b - 14, showarrow: false };
    if (lines.length) printed.annotations = [...(printed.annotations ?? []), { ...corner, text: lines.join("<br>"), align: "left", font: { size: 11 } }];
    const height = Math.max(layout.height + 52 + below, 20 * entries + 120);
    const size = { width: PRINT_WIDTH, height, scale: format === "png" ? 2 : 1 };
    return Plotly.toImage({ data: named(data, 0.65 * PRINT_WIDTH), layout: printed }, { format, ...size });
  }

  function follow(plot, links) {
    const linkOf = ({ points: [point] }) => links[point.data.meta?.[point.pointIndex]];
    plot.on("plotly_click", (event) => linkOf(event)?.click());
    plot.on("plotly_hover", (event) => plot.classList.toggle("linked", Boolean(linkOf(event))));
    plot.on("plotly_unhover", () => plot.classList.remove("linked"));
  }

  function draw(element) {
    const chart = JSON.parse(element.querySelector("script").textContent);
    const { figure, csv, file, labels } = chart;
    const plot = element.querySelector(".plot");
    const labelled = figure.data.some((trace) => trace.type === "bar");
    const layout = () => ({ ...structuredClone(withLabels(figure, labels, plot.clientWidth)), template: template(pageTheme()) });
    Plotly.newPlot(plot, named(figure.data, plot.clientWidth - 140), layout(), CONFIG);
    if (figure.layout.meta?.phone && plot.clientWidth < PHONE_WIDTH) Plotly.relayout(plot, figure.layout.meta.phone);
    if (labels.length) addEventListener("resize", () => Plotly.react(plot, plot.data, layout(), CONFIG));
    follow(plot, element.querySelectorAll(".targets a"));
    element.addEventListener("click", async ({ target }) => {
      const format = target.dataset.download;
      if (!format) return;
      // The byte-order mark makes Excel read the CSV as UTF-8.
      const address = format === "csv"
        ? URL.createObjectURL(new Blob(["\ufeff", csv], { type: "text/csv" }))
        : await image(labelled ? figure.data : plot.data, figure.layout, chart, format);
      save(address, `${file || element.id}.${format}`);
    });
  }

  document.querySelectorAll("figure.chart").forEach(draw);
  matchMedia("(prefers-color-scheme: dark)").addEventListener("change", () => {
    for (const plot of document.querySelectorAll(".plot")) Plotly.relayout(plot, { template: template(pageTheme()) });
  });
  return draw;
})();
