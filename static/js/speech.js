// Links a speech's text and its timeline, both ways. Choosing a cue redraws neither of them.

(() => {
  const source = document.getElementById("steps");
  if (!source) return;
  const cues = JSON.parse(source.textContent);
  const [text, card, choice] = ["text", "cue", "path"].map((id) => document.getElementById(id));
  const plot = document.querySelector("#timeline .plot");
  const marks = [];
  for (const mark of text.querySelectorAll("mark")) marks[mark.dataset.cue] = mark;
  const total = cues.edges.at(-1);
  const cursor = plot.appendChild(element("div", "", { className: "cursor", hidden: true }));
  const area = () => plot.querySelector(".nsewdrag").getBoundingClientRect();
  const path = () => cues.paths[choice.value];
  let chosen = -1;

  function element(tag, content = "", properties = {}) {
    return Object.assign(document.createElement(tag), { textContent: content, ...properties });
  }

  function describe(index) {
    const chances = element("div", "", { className: "chances" });
    const ranked = cues.chances[index].map((chance, state) => [chance, ...cues.states[state]]).sort((a, b) => b[0] - a[0]);
    for (const [chance, name, colour] of ranked.filter(([chance]) => chance > 0)) {
      const bar = element("i", "", { style: `--colour: ${colour}; width: ${chance}%` });
      chances.append(element("span", name), bar, element("span", `${chance}%`, { className: "figure" }));
    }
    const facts = element("dl", "", { className: "facts" });
    const [ideology, weight] = cues.evidence[index] ?? [];
    for (const [name, value] of [
      ["Its own evidence", ideology ? `${ideology}: ${Math.exp(weight).toFixed(1)} times as likely` : "none to show"],
      ["On this path", cues.states[path()[index]][0]],
      ["Lag before it", `${cues.lags[index]} ${cues.lags[index] === 1 ? "word" : "words"}`],
      ["Chance of a restart", `${cues.restarts[index]}%`],
    ]) facts.append(element("dt", name), element("dd", value));
    const place = ` is cue ${index + 1} of ${marks.length}${cues.repeated[index] ? ", and a repeat" : ""}.`;
    card.replaceChildren(element("strong", `“${marks[index].textContent}”`), place, chances, facts);
  }

  function placeCursor() {
    if (chosen < 0) return;
    const [inner, outer] = [area(), plot.getBoundingClientRect()];
    cursor.hidden = false;
    cursor.style.left = `${inner.left - outer.left + (inner.width * cues.places[chosen]) / total}px`;
  }

  function choose(index, scroll) {
    marks[chosen]?.classList.remove("chosen");
    chosen = Math.max(0, Math.min(index, marks.length - 1));
    marks[chosen].classList.add("chosen");
    describe(chosen);
    placeCursor();
    if (scroll) marks[chosen].scrollIntoView({ block: "nearest" });
    history.replaceState(null, "", `#cue-${chosen}`);
  }

  // Each ideology's stretches are one filled line, which steps up where one starts.
  function showPath() {
    const [x, y] = [cues.states.map(() => []), cues.states.map(() => [])];
    const step = (state, edge, height) => [x[state].push(edge), y[state].push(height)];
    path().forEach((state, index, all) => {
      if (state !== all[index - 1]) step(state, cues.edges[index], 1);
      if (state !== all[index + 1]) step(state, cues.edges[index + 1], 0);
    });
    Plotly.restyle(plot, { x: x.slice(1), y: y.slice(1) }, [...x.slice(1).keys()]);
    if (chosen >= 0) describe(chosen);
  }

  function followAddress() {
    const linked = location.hash.match(/^#cue-(\d+)$/);
    if (linked) choose(Number(linked[1]), true);
  }

  text.closest(".reader").addEventListener("click", ({ target }) => {
    if (target.dataset.cue) choose(Number(target.dataset.cue), !text.contains(target));
  });
  // For a tap, Plotly makes up a click that has no coordinates.
  let pressedAt = 0;
  plot.addEventListener("pointerdown", ({ clientX }) => (pressedAt = clientX), true);
  plot.addEventListener("click", () => {
    const word = ((pressedAt - area().left) / area().width) * total;
    const distance = (index) => Math.abs(cues.places[index] - word);
    choose(cues.places.reduce((best, _, index) => (distance(index) < distance(best) ? index : best), 0), true);
  });
  plot.on("plotly_afterplot", placeCursor);
  for (const button of document.querySelectorAll("[data-step]")) {
    button.addEventListener("click", () => choose(chosen + Number(button.dataset.step), true));
  }
  choice.addEventListener("change", showPath);
  document.getElementById("next-path").addEventListener("click", () => {
    choice.selectedIndex = (choice.selectedIndex + 1) % choice.length;
    showPath();
  });
  addEventListener("hashchange", followAddress);
  showPath();
  followAddress();
})();
