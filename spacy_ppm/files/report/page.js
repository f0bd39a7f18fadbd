"use strict";

const PAGE_SIZE = 100;
const UNSPACED = "\\p{sc=Han}\\p{sc=Hiragana}\\p{sc=Katakana}\\p{sc=Thai}\\p{sc=Lao}\\p{sc=Khmer}\\p{sc=Myanmar}";
const TOKEN = new RegExp(`(?:(?![${UNSPACED}])\\p{L}\\p{M}*)+|\\p{Nd}+|\\S(?:\\p{M}|\\u200d\\S)*`, "gu");
const WORD = /[\p{L}\p{N}]/u;

const byId = (id) => document.getElementById(id);
const fold = (text) => text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase();
const plural = (count, noun) => `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;

// Offsets come and go in code points, as Python counts. In between they are UTF-16 units.
const toUnits = (text, points) => [...text].slice(0, points).join("").length;
const toPoints = (text, units) => [...text.slice(0, units)].length;

const { fields, lines, doubtful } = JSON.parse(byId("data").textContent);
for (const line of lines) {
  const units = /[\ud800-\udbff]/.test(line.text) ? (at) => toUnits(line.text, at) : (at) => at;
  line.found = line.spans.map(([start, end, label]) => ({ start: units(start), end: units(end), label }));
  line.spans = line.found;
}

let limit = PAGE_SIZE;
let unsaved = false;
let closeEditor = null;

// Users' text only ever reaches the page as text nodes and attribute values.
function make(tag, properties = {}, ...children) {
  const node = Object.assign(document.createElement(tag), properties);
  node.append(...children);
  return node;
}

function colour(node, label) {
  node.style.setProperty("--field", fields.indexOf(label));
  node.dataset.field = label;
  return node;
}

/** The line's nodes, with a mark around each span. `render` makes those of one stretch. */
function highlight({ text, spans }, render = (start, end) => [text.slice(start, end)]) {
  const nodes = [];
  let at = 0;
  for (const { start, end, label } of spans) {
    nodes.push(...render(at, start), colour(make("mark", {}, ...render(start, end, label)), label));
    at = end;
  }
  return [...nodes, ...render(at, text.length)].filter((node) => node !== "");
}

/** The spans after giving `start:end` a label, or none. Neighbours with that label join it. */
function relabel({ text, spans }, start, end, label) {
  const remainder = (span, from, to) => {
    const words = [...text.slice(from, to).matchAll(TOKEN)].filter(([token]) => WORD.test(token));
    if (!words.length) return [];
    const last = words.at(-1);
    return {
      start: from === span.start ? from : from + words[0].index,
      end: to === span.end ? to : from + last.index + last[0].length,
      label: span.label,
    };
  };
  const before = spans.filter((span) => span.start < start)
    .flatMap((span) => (span.end <= start ? span : remainder(span, span.start, start)));
  const after = spans.filter((span) => span.end > end)
    .flatMap((span) => (span.start >= end ? span : remainder(span, end, span.end)));
  if (label === null) return [...before, ...after];
  const joins = (span, from, to) => span?.label === label && !WORD.test(text.slice(from, to));
  if (joins(before.at(-1), before.at(-1)?.end, start)) start = before.pop().start;
  if (joins(after[0], end, after[0]?.start)) end = after.shift().end;
  return [...before, { start, end, label }, ...after];
}

function setCorrection(line, spans) {
  line.corrected = spans !== null;
  line.spans = spans ?? line.found;
  const count = lines.filter((other) => other.corrected).length;
  unsaved = count > 0;
  byId("download").disabled = !count;
  byId("download").textContent = `Download ${count ? plural(count, "correction") : "corrections"}`;
}

function download() {
  const rows = lines.filter((line) => line.corrected).map(({ text, spans }) => ({
    text,
    spans: spans.map(({ start, end, label }) => ({ start: toPoints(text, start), end: toPoints(text, end), label })),
  }));
  // Some readers of JSONL take these for line ends.
  const escape = (char) => `\\u${char.charCodeAt(0).toString(16).padStart(4, "0")}`;
  const parts = rows.map((row) => `${JSON.stringify(row).replace(/[\x85\u2028\u2029]/g, escape)}\n`);
  const href = URL.createObjectURL(new Blob(parts, { type: "application/jsonl" }));
  make("a", { href, download: "corrections.jsonl" }).click();
  unsaved = false;
}

function openEditor(line, row) {
  closeEditor?.();
  const editor = byId("editor").content.firstElementChild.cloneNode(true);
  const [words, choices, form] = [".words", ".choices", "form"].map((name) => editor.querySelector(name));
  let tokens = [];
  let anchor = null; // the selection runs from this token to `head`
  let head = null;
  let dragged = null; // the token on which the mouse went down

  function select(from, to) {
    [anchor, head] = [from, to];
    tokens.forEach(({ node }, index) => {
      node.ariaPressed = from !== null && Math.min(from, to) <= index && index <= Math.max(from, to);
    });
    for (const button of editor.querySelectorAll(".choices button, form *")) button.disabled = from === null;
  }

  function focus(index) {
    tokens.forEach(({ node }, other) => (node.tabIndex = other === index ? 0 : -1));
    tokens[index].node.focus();
  }

  function makeToken(start, token, label) {
    const index = tokens.length;
    const node = make("button", { ariaLabel: `${token}, ${label ?? "no field"}` }, token);
    node.onclick = (event) => {
      if (anchor === index && head === index) select(null, null);
      else select(anchor !== null && (anchor === head || event.shiftKey) ? anchor : index, index);
      focus(index);
    };
    node.onmousedown = () => (dragged = index);
    node.onmouseenter = (event) => {
      if (!event.buttons) dragged = null;
      if (dragged !== null && dragged !== index) select(dragged, index);
    };
    node.onkeydown = (event) => {
      const next = { ArrowLeft: index - 1, ArrowRight: index + 1, Home: 0, End: tokens.length - 1 }[event.key];
      if (!tokens[next]) return;
      event.preventDefault();
      if (event.shiftKey) select(anchor ?? index, next);
      focus(next);
    };
    tokens.push({ node, start, end: start + token.length });
    return node;
  }

  function draw(focusAt) {
    tokens = [];
    words.replaceChildren(...highlight(line, (start, end, label) => {
      const nodes = [];
      let at = start;
      for (const { 0: token, index } of line.text.slice(start, end).matchAll(TOKEN)) {
        nodes.push(line.text.slice(at, start + index), makeToken(start + index, token, label));
        at = start + index + token.length;
      }
      return [...nodes, line.text.slice(at, end)];
    }));
    choices.replaceChildren(
      ...fields.map((label) => colour(make("button", { className: "chip", onclick: () => assign(label) }, label), label)),
      make("button", { onclick: () => assign(null) }, "No field"),
    );
    select(null, null);
    focus(Math.max(tokens.findIndex((token) => token.end >= focusAt), 0));
  }

  function assign(label) {
    const { start } = tokens[Math.min(anchor, head)];
    const { end } = tokens[Math.max(anchor, head)];
    setCorrection(line, relabel(line, start, end, label));
    draw(end);
  }

  function close() {
    closeEditor = null;
    const fresh = makeRow(line);
    row.replaceWith(fresh);
    return fresh.querySelector("button");
  }

  form.onsubmit = (event) => {
    event.preventDefault();
    const typed = form.elements[0].value.trim();
    if (!typed) return;
    const known = fields.find((label) => label.toLowerCase() === typed.toLowerCase());
    if (!known) fields.push(typed);
    form.reset();
    assign(known ?? typed);
  };
  editor.querySelector(".undo").onclick = () => {
    setCorrection(line, null);
    close().focus();
  };
  editor.querySelector(".done").onclick = () => {
    setCorrection(line, line.spans);
    close().focus();
  };
  editor.onkeydown = (event) => {
    if (event.key === "Escape") close().focus();
  };
  closeEditor = close;
  row.replaceChildren(row.firstChild, editor);
  draw(0);
}

function makeRow(line) {
  const state = line.corrected ? "corrected" : line.confidence < doubtful ? "doubtful" : "";
  const sureness = make(
    "div",
    { className: `sureness ${state}` },
    make("b", { title: "Confidence" }, line.corrected ? "Corrected" : `${Math.floor(line.confidence * 100)}%`),
    make("small", { className: "quiet" }, `#${line.number}${line.times > 1 ? ` ×${line.times}` : ""}`),
  );
  const row = make("li", { className: "line" }, sureness, make("div", { className: "text", dir: "auto" }, ...highlight(line)));
  if (line.problem) {
    row.append(make("p", { className: "problem" }, line.problem));
  } else if (line.text.trim()) {
    row.append(make("button", { ariaLabel: `Edit line ${line.number}`, onclick: () => openEditor(line, row) }, "Edit"));
  }
  return row;
}

function matchingLines() {
  const [kind, index] = byId("filter").value.split(":");
  const terms = fold(byId("search").value).split(/\s+/);
  const has = (line) => line.spans.some((span) => span.label === fields[index]);
  const passes = {
    all: () => true,
    rest: (line) => line.rest,
    corrected: (line) => line.corrected,
    with: has,
    without: (line) => !has(line),
  }[kind];
  const key = byId("order").value;
  return lines
    .filter((line) => passes(line) && terms.every((term) => (line.folded ??= fold(line.text)).includes(term)))
    .sort((a, b) => a[key] - b[key]);
}

function drawLines() {
  const matching = matchingLines();
  const shown = matching.slice(0, limit);
  closeEditor = null;
  byId("lines").replaceChildren(...shown.map(makeRow));
  byId("more").hidden = shown.length === matching.length;
  const noun = lines.some((line) => line.times > 1) ? "different line" : "line";
  byId("status").textContent = shown.length ? `Showing ${shown.length} of ${plural(matching.length, noun)}.` : "No line matches.";
}

for (const id of ["search", "filter", "order"]) {
  byId(id).oninput = () => {
    limit = PAGE_SIZE;
    drawLines();
  };
}
byId("more").onclick = () => {
  const first = limit;
  limit += PAGE_SIZE;
  drawLines();
  byId("lines").children[first].querySelector("button")?.focus();
};
byId("download").onclick = download;
window.onbeforeunload = (event) => {
  if (unsaved) event.preventDefault();
};
drawLines();
