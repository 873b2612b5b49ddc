"use strict";
// The report, and the helpers that the page's other scripts share.
// Everything from the report goes into the page as text nodes, never as markup.
const report = JSON.parse(document.getElementById("report").textContent);
const byId = (id) => document.getElementById(id);
const whole = (number) => number.toLocaleString("en");
const counted = (number, noun) => `${whole(number)} ${noun}${number === 1 ? "" : "s"}`;
const baseName = (path) => path.slice(path.lastIndexOf("/") + 1);
const percent = (share) => `${Math.round(100 * share)}%`;
const ratio = (part, all) => (all > 0 ? (part / all).toFixed(1) : "");

// "86.2 GB/s"
function withPrefix(value, unit) {
  let power = 0;
  for (; value >= 999.5 && power < 5; ++power) value /= 1000;
  return `${Number(value.toPrecision(3))} ${["", "k", "M", "G", "T", "P"][power]}${unit}`;
}

function filled(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  node.append(...children);
  return node;
}
const html = (tag, attributes, ...children) => filled(document.createElement(tag), attributes, children);
const svg = (tag, attributes, ...children) =>
  filled(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
const bar = (share) => html("span", { class: "bar" }, html("span", { style: `width: ${percent(Math.min(share, 1))}` }));
