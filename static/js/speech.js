// Links a speech's text and its timeline, both ways. Choosing a cue redraws neither of them.

(() => {
  const source = document.getElementById("steps");
  if (!source) return;
  const cues = JSON.parse(source.textContent);
  const [text, card, choice] = ["text", "cue", "path"].map((id) => document.getElementById(id));
  const plot = document.querySelector("#timeline .plot");
  const marks = [...text.querySelectorAll("mark")];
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
    for (const [name, value] of [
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
    cursor.style.left = `${inner.left - outer.left + (inner.width * cues.places[chosen]) / cues.total}px`;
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

  // A state's ticks are one line that turns outside the visible strip. A marker for each cue, or
  // a line with gaps, would be thousands of elements.
  function drawTicks() {
    const [x, y] = [cues.states.map(() => []), cues.states.map(() => [])];
    path().forEach((state, index) => {
      x[state].push(cues.places[index], cues.places[index]);
      y[state].push(...(y[state].length % 4 ? [2, -1] : [-1, 2]));
    });
    Plotly.restyle(plot, { x, y }, cues.states.map((_, state) => cues.states.length + state));
  }

  let shown = cues.paths[0];
  function showPath() {
    path().forEach((state, index) => {
      if (state !== shown[index]) marks[index].style.setProperty("--colour", cues.states[state][1]);
    });
    shown = path();
    drawTicks();
    if (chosen >= 0) describe(chosen);
  }

  function followAddress() {
    const linked = location.hash.match(/^#cue-(\d+)$/);
    if (linked) choose(Number(linked[1]), true);
  }

  text.addEventListener("click", ({ target }) => {
    if (target.dataset.cue) choose(Number(target.dataset.cue), false);
  });
  plot.addEventListener("click", ({ clientX }) => {
    const word = ((clientX - area().left) / area().width) * cues.total;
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
