// The estimated times. A group is the launches that have the same kernel and shape.
const groups = (report.estimate?.groups ?? []).map((group, index) => ({ ...group, number: index + 1 }));
const longestFirst = [...groups].sort((a, b) => b.total_seconds - a.total_seconds);
const wordsFor = (limit) => report.estimate.words[limit];
const caution = (text) => html("p", { class: "caution" }, text);

// Each row is [share, text, whether it stands out].
const barChart = (rows) => html("div", { class: "bars" }, ...rows.flatMap(([share, text, standsOut]) =>
  [filled(bar(share), standsOut ? { class: "bar limit" } : {}, []), html("span", { class: "number" }, percent(share)), html("span", {}, text)]));

function occupancyText({ occupancy, shared_bytes }) {
  const cap = {
    "warps": occupancy.warps < occupancy.max_warps && "the block size",
    "blocks": `its limit of ${occupancy.blocks} blocks`,
    "registers": `${counted(occupancy.registers, "register")} for each thread`,
    "shared-memory": `${counted(shared_bytes, "byte")} of shared memory for each block`,
    "grid": "the size of the grid",
  }[occupancy.capped_by];
  return `${occupancy.warps} of ${occupancy.max_warps} warps on a multiprocessor${cap ? `, capped by ${cap}` : ""}`;
}

function explanationOf(group) {
  const { roofline, unexpected_double: double } = group;
  const units = Object.entries(group.utilization).sort((a, b) => b[1] - a[1])
    .filter(([, share], index) => index < 3 || share >= 0.01);
  const facts = {
    "launches": group.launches > 1 && `${whole(group.launches)}, which take ${group.total_time} together. These figures are for the slowest.`,
    "occupancy": occupancyText(group),
    "bytes": `${withPrefix(roofline.bytes, "B")} to and from device memory, at ${withPrefix(roofline.bytes / group.seconds, "B/s")}; ` +
      `${withPrefix(group.l2_bytes, "B")} to and from L2`,
    "operations": roofline.operations === 0 ? "no floating-point operations" :
      `${withPrefix(roofline.operations, "FLOP")}, at ${withPrefix(rateOf(group), "FLOP/s")}; ${intensityText(intensityOf(group))} FLOP/byte`,
    "sample": group.blocks_run < group.blocks && `${whole(group.blocks_run)} of ${counted(group.blocks, "block")}`,
    "hot lines": group.hot_lines.slice(0, 3).map((hot) => `${baseName(hot.file)}:${hot.line} (${percent(hot.share)})`).join(", "),
    "double": double && `${baseName(double.file)}:${double.line} computes in double precision, but the kernel loads and stores no doubles.`,
    "utilization": barChart(units.map(([unit, share]) => [share, wordsFor(unit), unit === group.limited_by])),
  };
  return [
    html("h3", {}, `${group.title}: about ${group.time}, limited by ${wordsFor(group.limited_by)}`),
    html("p", {}, group.advice),
    ...group.caveats.map((text) => caution(`Caution: ${text}`)),
    html("dl", {}, ...Object.entries(facts).flatMap(([name, fact]) => (fact ? [html("dt", {}, name), html("dd", {}, fact)] : []))),
  ];
}

function rooflineOf(chosen) {
  const plotted = longestFirst.filter((group) => group.roofline.operations > 0);
  const others = longestFirst.filter((group) => group.roofline.operations === 0);
  const parts = plotted.length === 0 ? [] : [
    drawRoofline(plotted, chosen, (group) => group.row.click()),
    html("p", { class: "note" }, "A point near a roof is limited by that roof. A point far below the roofs has another limit." +
      (plotted.some((group) => intensityOf(group) > HIGHEST_INTENSITY) ? ` An intensity above ${whole(HIGHEST_INTENSITY)} is drawn at that value.` : "")),
  ];
  if (others.length === 0) return parts;
  const bandwidth = others[0].roofline.peak_bytes_per_second;
  const listed = others.filter((group, index) => index < MOST_LABELS || group === chosen);
  return [...parts,
    html("p", {}, "A kernel with no floating-point operations has no place on a roofline chart. " +
      `These bars show how much it uses of the device memory's ${withPrefix(bandwidth, "B/s")}.`),
    barChart(listed.map((group) => [Math.min(group.roofline.bytes / group.seconds / bandwidth, 1), group.title, group === chosen])),
    listed.length < others.length ? html("p", { class: "note" }, `Not shown: ${whole(others.length - listed.length)} with shorter times.`) : ""];
}

function showEstimate(kernel, chosen) {
  for (const group of groups) group.row.setAttribute("aria-current", group === chosen);
  const list = byId("launches");
  if (chosen && Math.abs(chosen.row.offsetTop - list.scrollTop - list.clientHeight / 2) > list.clientHeight / 2) {
    list.scrollTop = chosen.row.offsetTop - list.clientHeight / 2;
  }
  byId("explanation").replaceChildren(...(chosen ? explanationOf(chosen) : [html("h3", {}, `${kernel.kernel} has no estimate, because its launch did not finish.`)]));
  byId("roofline").replaceChildren(...rooflineOf(chosen));
}

// Fills the notes and the table of times. `choose` is called with the group that the reader chooses.
function showRunEstimate(choose) {
  const run = report.estimate;
  const omissions = [
    run.is_sampled && "Only a sample of the work ran. The counts are scaled to the whole grid, and the program's results are incomplete.",
    !run.is_fully_checked && "Not all of the run was checked for faults. To check all of it, run a small input without an estimate.",
  ].filter(Boolean);
  byId("notes").append(html("p", {}, `The times are estimates for ${run.gpu}. They come from a model, and are not measured. ` +
    `The kernels and copies take about ${run.time} together, without the host's own computing.`),
    omissions.length ? caution(omissions.join(" ")) : "");
  if (groups.length === 0) return;
  for (const group of groups) {
    group.row = html("tr", { tabindex: 0, title: group.kernel }, html("td", { class: "number" }, group.number), html("td", {}, group.title),
      html("td", {}, whole(group.launches)), html("td", {}, `${group.total_time} `, bar(group.total_seconds / longestFirst[0].total_seconds)),
      html("td", {}, wordsFor(group.limited_by)));
    group.row.onclick = group.row.onfocus = () => choose(group);
  }
  const heads = ["", "kernel", "launches", "estimated time", "limited by"].map((head) => html("th", { scope: "col" }, head));
  byId("launches").append(html("table", {}, html("tr", {}, ...heads), ...groups.map((group) => group.row)));
  byId("estimate").hidden = false;
}
