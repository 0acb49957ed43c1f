// Links a speech's text and its timeline, both ways.

(() => {
  const source = document.getElementById("steps");
  if (!source) return;
  const { colours, path } = JSON.parse(source.textContent);
  const [text, card, choice] = ["text", "cue", "path"].map((id) => document.getElementById(id));
  const plot = document.querySelector("#timeline .plot");
  const marks = [...text.querySelectorAll("mark")];
  const ticks = plot.data.length - 1;
  const percent = (chance) => `${Math.round(100 * chance)}%`;
  const stateOf = (index) => path.sampled_paths[choice.value]?.[index] ?? path.items[index].state;
  let chosen = -1;

  function element(tag, content = "", properties = {}) {
    return Object.assign(document.createElement(tag), { textContent: content, ...properties });
  }

  function describe(index) {
    const step = path.items[index];
    const chances = element("div", "", { className: "chances" });
    for (const [name, chance] of Object.entries(step.probabilities).sort((a, b) => b[1] - a[1])) {
      if (chance < 0.005) break;
      const bar = element("i", "", { style: `--colour: ${colours[name]}; width: ${percent(chance)}` });
      chances.append(element("span", name), bar, element("span", percent(chance), { className: "figure" }));
    }
    const repeat = step.repeated ? " It repeats an earlier use." : "";
    const lag = `${step.lag} ${step.lag === 1 ? "word" : "words"}`;
    card.replaceChildren(
      element("strong", `“${marks[index].textContent}”`),
      ` is cue ${index + 1} of ${marks.length}, and ${stateOf(index)} on this path. `,
      `It follows a lag of ${lag}, with a ${percent(step.restart)} chance of a restart.${repeat}`,
      chances,
    );
  }

  function choose(index, scroll) {
    marks[chosen]?.classList.remove("chosen");
    chosen = Math.max(0, Math.min(index, marks.length - 1));
    marks[chosen].classList.add("chosen");
    if (scroll) marks[chosen].scrollIntoView({ block: "nearest" });
    describe(chosen);
    history.replaceState(null, "", `#cue-${chosen}`);
    const x = plot.data[ticks].x[chosen];
    const line = { color: getComputedStyle(text).color, width: 1.5 };
    Plotly.relayout(plot, { shapes: [{ type: "line", x0: x, x1: x, y0: 0, y1: 1, yref: "paper", line }] });
  }

  text.addEventListener("click", ({ target }) => {
    if (target.dataset.cue) choose(Number(target.dataset.cue), false);
  });
  plot.on("plotly_click", ({ points }) => choose(points[0].pointIndex, true));
  for (const button of document.querySelectorAll("[data-step]")) {
    button.addEventListener("click", () => choose(chosen + Number(button.dataset.step), true));
  }
  choice.addEventListener("change", () => {
    const shades = marks.map((_, index) => colours[stateOf(index)]);
    marks.forEach((mark, index) => mark.style.setProperty("--colour", shades[index]));
    Plotly.restyle(plot, { "marker.color": [shades] }, [ticks]);
    if (chosen >= 0) describe(chosen);
  });
  const linked = location.hash.match(/^#cue-(\d+)$/);
  if (linked) choose(Number(linked[1]), true);
})();
