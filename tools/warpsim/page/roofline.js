// The roofline chart. Both axes are logarithmic.
const PLOT = { left: 62, right: 534, top: 10, bottom: 350 };
const CHARACTER_WIDTH = 6.7;
const LABEL_HEIGHT = 14;
const LINE_WIDTH = 2;
const MOST_LABELS = 12;
const HIGHEST_INTENSITY = 50000;  // A kernel that moves almost no bytes would squeeze all others together.
const ROOF_NAMES = { fp32: "float", fp64: "double", fp16: "half", tensor: "tensor cores" };
const intensityOf = (group) => group.roofline.operations / Math.max(group.roofline.bytes, 1);
const drawnIntensity = (group) => Math.min(intensityOf(group), HIGHEST_INTENSITY);
const rateOf = (group) => group.roofline.operations / group.seconds;
const intensityText = (value) => value.toLocaleString("en", { maximumSignificantDigits: 3 });

// Maps the powers of ten around `values` to the pixels between `from` and `to`.
function logAxis(values, from, to) {
  const first = Math.floor(Math.log10(Math.min(...values) / 1.5));
  const last = Math.ceil(Math.log10(Math.max(...values) * 1.2));
  const step = Math.ceil((last - first) / 7);
  const ticks = [];
  for (let power = first; power <= last; power += step) ticks.push(10 ** power);
  return { ticks, least: 10 ** first, at: (value) => from + (to - from) * (Math.log10(value) - first) / (last - first) };
}

const area = (x, y, width, height) => ({ left: x - width / 2, right: x + width / 2, top: y - height / 2, bottom: y + height / 2 });
const overlap = (a, b) => a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom;
const areasAlong = (x1, y1, x2, y2, size) => {
  const steps = Math.max(Math.ceil(Math.hypot(x2 - x1, y2 - y1) / 6), 1);
  return Array.from({ length: steps + 1 }, (_, k) => area(x1 + (x2 - x1) * k / steps, y1 + (y2 - y1) * k / steps, size, size));
};

// The nearest place for a point's label that is inside the plot and covers nothing that is `taken`.
// Unless `mayCross`, the line to the label crosses no text and no other point.
function freePlace(point, text, taken, mayCross = false) {
  const width = text.length * CHARACTER_WIDTH + 4;
  for (let distance = 8; distance < 130; distance += 8) {
    for (const degrees of [0, 180, 15, -15, 30, -30, 150, -150, 60, -60, 120, -120, 90, -90]) {
      const [dx, dy] = [Math.cos, Math.sin].map((part) => part(degrees * Math.PI / 180));
      const end = { x: point.x + distance * dx, y: point.y + distance * dy };
      const side = Math.round(dx * 1.5) === 0 ? 0 : Math.sign(dx);
      const centre = { x: end.x + side * width / 2, y: end.y + (side ? 0 : dy * LABEL_HEIGHT / 2) };
      const place = area(centre.x, centre.y, width, LABEL_HEIGHT);
      const isInside = place.left > PLOT.left && place.right < PLOT.right && place.top > PLOT.top && place.bottom < PLOT.bottom;
      if (!isInside || taken.some((other) => overlap(place, other))) continue;
      const line = areasAlong(point.x, point.y, end.x, end.y, LINE_WIDTH).slice(1);
      const crosses = (other) => other.owner !== point && other.right - other.left > 2 * LINE_WIDTH && line.some((part) => overlap(part, other));
      if (mayCross || !taken.some(crosses)) return { place, line, end, centre, text };
    }
  }
  return null;
}

function drawAxes(x, y) {
  return [
    ...x.ticks.flatMap((tick) => [
      svg("line", { class: "grid", x1: x.at(tick), x2: x.at(tick), y1: PLOT.top, y2: PLOT.bottom }),
      svg("text", { x: x.at(tick), y: PLOT.bottom + 16 }, tick < 1e-4 ? tick.toExponential(0) : intensityText(tick))]),
    ...y.ticks.flatMap((tick) => [
      svg("line", { class: "grid", x1: PLOT.left, x2: PLOT.right, y1: y.at(tick), y2: y.at(tick) }),
      svg("text", { class: "end", x: PLOT.left - 6, y: y.at(tick) + 4 }, withPrefix(tick, ""))]),
    svg("text", { x: (PLOT.left + PLOT.right) / 2, y: PLOT.bottom + 36 }, "arithmetic intensity (FLOP for each byte of device memory)"),
    svg("text", { transform: `translate(11 ${(PLOT.top + PLOT.bottom) / 2}) rotate(-90)` }, "estimated FLOP/s"),
  ];
}

// `peaks` has a [unit, FLOP/s] for each roof, the highest first. Adds what the roofs cover to `taken`.
function drawRoofs(x, y, peaks, bandwidth, taken) {
  const roof = (x1, y1, x2, y2) => {
    taken.push(...areasAlong(x1, y1, x2, y2, LINE_WIDTH));
    return svg("path", { class: "roof", d: `M${x1} ${y1}L${x2} ${y2}` });
  };
  const onSlope = (rate) => [x.at(rate / bandwidth), y.at(rate)];
  const [x1, y1] = onSlope(Math.max(x.least * bandwidth, y.least));
  const [x2, y2] = onSlope(peaks[0][1]);
  const angle = Math.atan2(y2 - y1, x2 - x1);
  const name = `device memory, ${withPrefix(bandwidth, "B/s")}`;
  const beside = (along) => [x1 + along * Math.cos(angle) + 12 * Math.sin(angle), y1 + along * Math.sin(angle) - 12 * Math.cos(angle)];
  taken.push(...areasAlong(...beside(20), ...beside(20 + name.length * CHARACTER_WIDTH), LABEL_HEIGHT));
  let lowest = -Infinity;
  return [
    roof(x1, y1, x2, y2),
    svg("text", { class: "start", x: 20, y: -8, transform: `translate(${x1} ${y1}) rotate(${angle * 180 / Math.PI})` }, name),
    ...peaks.flatMap(([unit, peak]) => {
      const top = Math.max(y.at(peak) - 2, lowest + LABEL_HEIGHT + 1);
      lowest = top + LABEL_HEIGHT - 1;
      return [roof(...onSlope(peak), PLOT.right, y.at(peak)),
        svg("line", { class: "leader", x1: PLOT.right, y1: y.at(peak), x2: PLOT.right + 11, y2: top }),
        svg("text", { class: "start", x: PLOT.right + 14, y: top }, ROOF_NAMES[unit] ?? unit),
        svg("text", { class: "start", x: PLOT.right + 14, y: lowest }, withPrefix(peak, "FLOP/s"))];
    }),
  ];
}

// Groups whose circles overlap count as one point, and share a label.
function pointsOf(plotted, placeOf) {
  const points = [];
  for (const group of plotted) {
    const at = placeOf(group);
    const near = points.find((point) => Math.hypot(point.x - at.x, point.y - at.y) < 10);
    if (near) near.groups.push(group);
    else points.push({ ...at, groups: [group] });
  }
  return points;
}

// A point's label, and a shorter one for when there is no room.
function labelsOf({ groups: [first, ...more] }) {
  const numbers = [first, ...more].map((group) => group.number).sort((a, b) => a - b);
  const list = numbers.length > 4 ? `${numbers.slice(0, 3).join(",")},…` : numbers.join(",");
  const name = first.kernel.length > 22 ? `${first.kernel.slice(0, 21)}…` : first.kernel;
  return [`${list} ${name}${more.some((group) => group.kernel !== first.kernel) ? " and others" : ""}`, list];
}

// Each of `plotted` has floating-point work. The first ones get labels, and so does `chosen`.
function drawRoofline(plotted, chosen, choose) {
  const bandwidth = plotted[0].roofline.peak_bytes_per_second;
  const peaks = [...new Map(plotted.map(({ roofline }) => [roofline.unit, roofline.peak_operations_per_second]))]
    .sort((a, b) => b[1] - a[1]);
  const ridges = peaks.map(([, peak]) => peak / bandwidth);
  const x = logAxis([...plotted.map(drawnIntensity), ridges.at(-1) / 30, ridges[0] * 2], PLOT.left, PLOT.right);
  const y = logAxis([...plotted.map(rateOf), peaks.at(-1)[1] / 30, peaks[0][1]], PLOT.bottom, PLOT.top);
  const placeOf = (group) => ({ x: x.at(drawnIntensity(group)), y: y.at(rateOf(group)) });
  const points = pointsOf(plotted, placeOf);
  const taken = points.flatMap((owner) => owner.groups.map(placeOf).map((at) => ({ ...area(at.x, at.y, 9, 9), owner })));
  const roofs = drawRoofs(x, y, peaks, bandwidth, taken);
  const circle = (group, attributes) => svg("circle", { cx: placeOf(group).x, cy: placeOf(group).y, ...attributes });
  const marks = points.map((point, index) => {
    const isChosen = point.groups.includes(chosen);
    const [long, short] = labelsOf(point);
    const found = (index < MOST_LABELS || isChosen) &&
      (freePlace(point, long, taken) ?? freePlace(point, short, taken) ?? freePlace(point, short, taken, true));
    const figures = point.groups.map((group) =>
      `${group.title}: ${intensityText(intensityOf(group))} FLOP/byte, ${withPrefix(rateOf(group), "FLOP/s")}`);
    const mark = svg("g", { class: isChosen ? "point chosen" : "point" }, svg("title", {}, figures.join("\n")));
    if (found) {
      taken.push(found.place, ...found.line);
      mark.append(svg("line", { class: "leader", x1: point.x, y1: point.y, x2: found.end.x, y2: found.end.y }),
        svg("text", { x: found.centre.x, y: found.centre.y + 4 }, found.text));
    }
    mark.append(...point.groups.map((group) => circle(group, { r: 4.5 })));
    mark.onclick = () => choose(point.groups[(point.groups.indexOf(chosen) + 1) % point.groups.length]);
    return mark;
  });
  return svg("svg", { viewBox: `0 0 640 ${PLOT.bottom + 44}`, role: "img", "aria-label": "The roofline chart" },
    ...drawAxes(x, y), ...roofs, ...marks, plotted.includes(chosen) ? circle(chosen, { r: 5.5, class: "chosen" }) : "");
}
