// The two pictures: all games by their rare heaps, and the first values of one.

const colour = (name) => getComputedStyle(document.documentElement).getPropertyValue(`--${name}`);
const powerOfTen = (exponent) => exponent < 3 ? `${10 ** exponent}` : `10${[...`${exponent}`].map((digit) => "⁰¹²³⁴⁵⁶⁷⁸⁹"[digit]).join("")}`;

/** Clears a canvas and draws its axes. Each axis has its `end`, its `ticks` as [place, label], and a `title`. */
function axes(canvas, across, up) {
  const { clientWidth: width, clientHeight: height } = canvas, pen = canvas.getContext("2d");
  [canvas.width, canvas.height] = [width * devicePixelRatio, height * devicePixelRatio];
  pen.scale(devicePixelRatio, devicePixelRatio);
  const [left, right, top, bottom] = [36, width - 18, 26, height - 38];
  const x = (place) => left + 6 + (right - left - 6) * place / across.end, y = (place) => bottom - 4 - (bottom - 4 - top) * place / up.end;
  pen.font = "12px system-ui, sans-serif";
  pen.textBaseline = "middle";
  const rule = (...box) => { pen.fillStyle = colour("rule"); pen.fillRect(...box); };
  const label = (text, align, ...at) => { pen.fillStyle = colour("quiet"); pen.textAlign = align; pen.fillText(text, ...at); };
  for (const [place, text] of up.ticks) {
    rule(left, Math.round(y(place)), right - left, 1);
    label(text, "right", left - 5, y(place));
  }
  for (const [place, text] of across.ticks) {
    rule(Math.round(x(place)), top, 1, bottom - top + 3);
    label(text, "center", x(place), bottom + 13);
  }
  label(up.title, "left", 0, 8);
  label(across.title, "center", (left + right) / 2, height - 8);
  return { pen, x, y };
}

/** Draws the `shown` rows on the scale of `all`, and gives the place of each point. */
function plotGames(canvas, all, shown, chosen) {
  const isPlotted = (row) => row.rare_heaps > 0 && row.size > 0;
  const scale = (title, most, step) => {
    const end = Math.log10(all.filter(isPlotted).reduce((end, row) => Math.max(end, most(row)), 10)) + 0.15;
    return { title, end, ticks: Array.from({ length: end / step + 1 }, (_, tick) => [tick * step, powerOfTen(tick * step)]) };
  };
  const { pen, x, y } = axes(
    canvas,
    scale("rare heaps", (row) => row.rare_heaps, 1),
    scale("preperiod + period", (row) => Math.max(row.size, row.published_heaps ?? 0), 2),
  );
  const point = (row) => ({ row, x: x(Math.log10(row.rare_heaps)), y: y(Math.log10(row.size)) });
  const points = shown.filter(isPlotted).map(point), radius = canvas.clientWidth < 600 ? 2 : 2.8;
  const [solved, open, reach] = ["solved", "open", "reach"].map(colour);
  pen.fillStyle = reach;
  for (const point of points.filter(({ row }) => !row.solved && row.published_heaps > row.size)) {
    const top = y(Math.log10(point.row.published_heaps));
    pen.globalAlpha = 0.25;
    pen.fillRect(point.x - 0.5, top, 1, point.y - top);
    pen.globalAlpha = 1;
    pen.fillRect(point.x - 4, top - 1, 8, 2);
  }
  pen.globalAlpha = 0.65;
  for (const { row, x, y } of points) {
    pen.fillStyle = row.solved ? solved : open;
    pen.beginPath();
    if (row.solved) pen.arc(x, y, radius, 0, 2 * Math.PI);
    else for (const [dx, dy] of [[0, -1.3], [1.2, 0.9], [-1.2, 0.9]]) pen.lineTo(x + dx * radius, y + dy * radius);
    pen.fill();
  }
  pen.globalAlpha = 1;

  // The chosen game is named, and so are the highest, where a name hides no point and no other name.
  const marked = chosen && isPlotted(chosen) ? [point(chosen)] : [], taken = [...points];
  const highest = points.filter(({ row }) => row !== chosen).sort((a, b) => a.y - b.y).slice(0, 12);
  Object.assign(pen, { fillStyle: colour("ink"), strokeStyle: colour("paper"), lineJoin: "round", lineWidth: 4, textAlign: "center" });
  for (const { row, x, y } of [...marked, ...highest]) {
    const half = pen.measureText(row.shortest_cousin).width / 2, gap = row === chosen ? 10 : 5;
    const spots = [[x - half - gap, y], [x + half + gap, y], [x, y - gap - 6]].filter(([x]) => x - half > 38 && x + half < canvas.clientWidth);
    const isFree = ([x, y]) => taken.every((other) => Math.abs(other.x - x) > half + (other.half ?? 2) || Math.abs(other.y - y) > (other.half ? 12 : 8));
    const spot = spots.find(isFree) ?? (row === chosen && spots.at(-1));
    if (!spot) continue;
    taken.push({ x: spot[0], y: spot[1], half });
    pen.strokeText(row.shortest_cousin, ...spot);
    pen.fillText(row.shortest_cousin, ...spot);
  }
  for (const { x, y } of marked) {
    [pen.strokeStyle, pen.lineWidth] = [colour("ink"), 1.5];
    pen.beginPath();
    pen.arc(x, y, 7, 0, 2 * Math.PI);
    pen.stroke();
  }
  return points;
}

/** Draws `values` against their heaps. Those from the `preperiod` on have the colour of solved games. */
function plotValues(canvas, values, preperiod) {
  const scale = (title, end) => {
    const unit = 10 ** Math.floor(Math.log10(Math.max(end / 5, 1))), step = unit * [1, 2, 5, 10].find((step) => end / (unit * step) <= 5);
    return { title, end, ticks: Array.from({ length: end / step + 1 }, (_, tick) => [tick * step, `${tick * step}`]) };
  };
  const { pen, x, y } = axes(canvas, scale("heap", values.length - 1), scale("nim-value", Math.max(1, ...values)));
  const [before, after, side] = [colour("ink"), colour("solved"), values.length > 500 ? 1.4 : 3];
  values.forEach((value, heap) => {
    pen.fillStyle = heap >= preperiod ? after : before;
    pen.fillRect(x(heap) - side / 2, y(value) - side / 2, side, side);
  });
}
