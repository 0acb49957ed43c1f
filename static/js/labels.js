// Names at the ends of lines. Gives the layout with them, for a plot of this width, clear of the lines and of each other.

function labelLines({ data, layout }, labels, width, family) {
  const [SIZE, LINE, LEADER, AXIS_WIDTH, PHONE_WIDTH] = [13, 16, 12, 70, 520];
  const pen = Object.assign(document.createElement("canvas").getContext("2d"), { font: `bold ${SIZE}px ${family}` });
  const number = (x) => (typeof x === "string" ? Date.parse(x) : x);
  const breaks = (layout.xaxis.rangebreaks ?? []).map(({ bounds }) => bounds.map(number));
  const shown = (x) => breaks.reduce((left, [from, to]) => left - Math.min(Math.max(number(x) - from, 0), to - from), number(x));
  const part = (value, [first, last]) => (value - first) / (last - first);
  const across = (x) => part(shown(x), layout.xaxis.range.map(shown));
  const height = layout.height - layout.margin.t - layout.margin.b;
  const down = (y) => height * (1 - part(y, layout.yaxis.range));

  const boxes = labels.map((label) => {
    const text = width < PHONE_WIDTH && label.text.length === 1 ? label.text[0].split(/ (?=\S+$)/) : label.text;
    const size = { width: Math.max(...text.map((line) => pen.measureText(line).width)) + LEADER + 6, height: LINE * text.length };
    return { ...label, ...size, text, across: across(label.x), wanted: down(label.y) };
  });
  const room = width - AXIS_WIDTH;
  const right = Math.max(layout.margin.r, ...boxes.map((box) => room - (room - box.width) / Math.max(box.across, 0.1)));
  const corners = ({ x, y }) => x.map((at, n) => [across(at) * (room - right), down(y[n])]);
  const between = ([x, y], [toX, toY] = [x, y]) => {
    const steps = Math.max(Math.ceil((toX - x) / LINE), 1);
    return Array.from({ length: steps }, (_, step) => [x + ((toX - x) * step) / steps, y + ((toY - y) * step) / steps]);
  };
  const strokes = data.filter(({ line }) => line?.width > 0 && !line.dash).map(corners);
  const points = strokes.flatMap((stroke) => stroke.flatMap((corner, n) => between(corner, stroke[n + 1])));

  const placed = [];
  for (const box of boxes.sort((one, other) => other.across - one.across)) {
    box.left = box.across * (room - right) + LEADER;
    const beside = placed.filter((other) => other.left < box.left + box.width);
    const under = points.filter(([x]) => x > box.left - 4 && x < box.left + box.width);
    const cost = (at) =>
      Math.abs(at - box.wanted) +
      25 * under.filter(([, y]) => Math.abs(y - at) < box.height / 2 + 8).length +
      1000 * beside.filter((other) => Math.abs(other.at - at) < (other.height + box.height) / 2).length;
    const places = Array.from({ length: height / 2 }, (_, step) => 2 * step);
    box.at = places.reduce((best, at) => (cost(at) < cost(best) ? at : best), box.wanted);
    placed.push(box);
  }
  const names = placed.map(({ text, colour, x, y, at, wanted }) => ({
    x, y, text: `<b>${text.join("<br>")}</b>`, font: { color: colour, size: SIZE }, align: "left", xanchor: "left", borderpad: 0,
    bgcolor: "rgba(0,0,0,0)", ax: LEADER, ay: at - wanted, arrowhead: 0, arrowwidth: 1, arrowcolor: colour, standoff: 5,
  }));
  return { ...layout, annotations: [...layout.annotations, ...names], margin: { ...layout.margin, r: right } };
}
