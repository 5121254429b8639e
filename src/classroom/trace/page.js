"use strict";

const TAB = "→";
// The height of a printed page within its margins, and the room that its column headings take.
const PAGE_HEIGHT = 721;
const HEADINGS = 54;
// A step is printed smaller, down to this scale, if it then fits on one page.
const LEAST_SCALE = 0.62;

const all = (parent, selector) => [...parent.querySelectorAll(selector)];
const [main, picker, message] = ["main", "#key", "output"].map((selector) => document.querySelector(selector));
const records = all(document, ".record");
const wires = all(document, ".wires path").map((path) => ({
  path,
  ends: [path.dataset.from, path.dataset.to].map((id) => document.getElementById(id)),
}));
const firstField = (key) => key.split(TAB)[0];
const written = (key) => (key.includes(TAB) ? `(${key.split(TAB).join(", ")})` : key || "∅");

function drawWires() {
  const curves = wires.map(({ path, ends }) => {
    const [origin, from, to] = [path.parentNode, ...ends].map((element) => element.getBoundingClientRect());
    const [x1, x2] = [from.right - origin.left, to.left - origin.left];
    const [y1, y2] = [from, to].map((box) => box.top + box.height / 2 - origin.top);
    return `M${x1} ${y1}C${(x1 + x2) / 2} ${y1} ${(x1 + x2) / 2} ${y2} ${x2} ${y2}`;
  });
  // The view box takes back the scale of a step that is printed smaller.
  const sizes = all(document, ".wires").map((layer) => [layer, layer.getBoundingClientRect()]);
  sizes.forEach(([layer, { width, height }]) => layer.setAttribute("viewBox", `0 0 ${width} ${height}`));
  wires.forEach(({ path }, index) => path.setAttribute("d", curves[index]));
}

// This only searches the text. So where wires tell which lines gave the key, it keeps to those.
function markWords(key) {
  const words = (key ?? "").split(TAB).filter(Boolean).map((word) => word.replace(/[\\^$.*+?()[\]{}|/]/g, "\\$&"));
  const pattern = new RegExp(`(?<![\\p{L}\\p{N}.])(${words.join("|")})(?![\\p{L}\\p{N}]|\\.\\d)`, "iu");
  for (const line of all(document, ".line")) {
    const isSearched = words.length && (line.matches(".kin") || line.parentNode.nextElementSibling.lastElementChild?.matches("h5"));
    const pieces = isSearched ? line.textContent.split(pattern) : [line.textContent];
    const mark = (textContent) => Object.assign(document.createElement("mark"), { textContent });
    line.replaceChildren(...pieces.map((piece, index) => (index % 2 ? mark(piece) : piece)));
  }
}

// Shows the way of all keys that start with the fields of `key`, or of every key for null.
function follow(key) {
  document.body.classList.toggle("following", key !== null);
  all(document, ".kin").forEach((element) => element.classList.remove("kin"));
  for (const record of records) {
    record.classList.toggle("chosen", key !== null && (record.dataset.key + TAB).startsWith(key + TAB));
  }
  const isChosen = (end) => end.matches(".chosen, .run:has(.chosen)");
  for (const { path, ends } of wires) {
    if (path.classList.toggle("lit", ends.some(isChosen))) {
      ends.forEach((end) => end.matches(".run") || end.classList.add("kin"));
    }
  }
  picker.selectedIndex = keys.indexOf(key) + 1;
  message.className = "";
  message.textContent = key === null ? "" : `Following ${written(key)}`;
  markWords(key);
  drawWires();
}

function bringIntoView() {
  const chosen = all(document, ".chosen");
  const isInView = (box) => box.top > 100 && box.bottom < innerHeight;
  if (!chosen.some((record) => isInView(record.getBoundingClientRect()))) chosen[0]?.scrollIntoView({ block: "center" });
}

function choose(key) {
  history.replaceState(null, "", key === null ? "#" : `#${new URLSearchParams({ key })}`);
  follow(key);
}

function followAddress() {
  const wanted = new URLSearchParams(location.hash.slice(1)).get("key");
  const key = keys.includes(wanted) ? wanted : (keys.find((key) => written(key) === wanted) ?? null);
  follow(key);
  bringIntoView();
  if (key === null && wanted !== null) {
    message.className = "missing";
    message.textContent = `This trace has no key “${wanted}”.`;
  }
}

// Each takes back one change that was made for the print.
const undoings = [];

function setForPrint(element, property, number, unit = "px") {
  element.style.setProperty(property, number + unit);
  undoings.push(() => element.style.removeProperty(property));
}

// Moves to the next page whatever a page's edge would cut, and repeats the column headings there.
function layOutPages() {
  document.body.classList.add("paper");
  undoings.push(() => document.body.classList.remove("paper"));
  const top = (element) => element.getBoundingClientRect().top - main.getBoundingClientRect().top;
  const height = (element) => element.getBoundingClientRect().height;
  const sections = all(main, "section");
  const scales = sections.map((section, index) => {
    const scale = (PAGE_HEIGHT - 8 - (index ? 0 : top(section))) / height(section);
    return scale < LEAST_SCALE ? 1 : Math.min(scale, 1);
  });
  sections.forEach((section, index) => setForPrint(section, "width", 100 / scales[index], "%"));
  // A printer's fonts may wrap a line differently, and that must move nothing.
  const texts = all(main, "h1, nav, .legend, .note, h2, dl, h4, h5, .line, .record");
  texts.map(height).forEach((pixels, index) => setForPrint(texts[index], "height", pixels));

  const keepWhole = (element, room, headings) => {
    const offset = top(element) % PAGE_HEIGHT;
    const isCut = offset + room > PAGE_HEIGHT - 4 && room < PAGE_HEIGHT - headings;
    if (isCut || offset < headings) setForPrint(element, "margin-top", (isCut ? PAGE_HEIGHT : 0) + headings - offset);
  };
  for (const [index, section] of sections.entries()) {
    setForPrint(section, "margin-bottom", (scales[index] - 1) * height(section));
    setForPrint(section, "scale", scales[index], "");
    if (index > 0) keepWhole(section, Math.min(height(section), PAGE_HEIGHT - 5), 0);
    for (const element of all(section, ".task, h5, .line, .record")) {
      // A heading stays with what follows it.
      const room = element.matches(".task") ? 90 : height(element) + (element.matches("h5:not(:last-child)") ? 30 : 0);
      keepWhole(element, room, HEADINGS);
    }
    const flow = section.querySelector(".flow");
    const [start, end] = [top(flow), top(flow) + height(flow)];
    for (let edge = Math.ceil(start / PAGE_HEIGHT) * PAGE_HEIGHT; edge + HEADINGS < end; edge += PAGE_HEIGHT) {
      const headings = flow.appendChild(flow.querySelector(".stages").cloneNode(true));
      headings.classList.add("repeated");
      headings.style.top = `${edge - start}px`;
      undoings.push(() => headings.remove());
    }
  }
  setForPrint(main, "height", top(main.lastElementChild) + height(main.lastElementChild));
  drawWires();
}

function layOutScreen() {
  undoings.splice(0).forEach((undo) => undo());
  drawWires();
}

const keys = [...new Set(records.flatMap(({ dataset }) => [firstField(dataset.key), dataset.key]))];
keys.sort(new Intl.Collator("en", { numeric: true }).compare);
const chosenKey = () => keys[picker.selectedIndex - 1] ?? null;
picker.append(...keys.map((key) => new Option(written(key))));
records.forEach((record) => (record.title = record.querySelector("code").textContent));

picker.addEventListener("change", () => {
  choose(chosenKey());
  bringIntoView();
});
const rawBox = document.getElementById("raw");
const showRawLines = () => {
  document.body.classList.toggle("raw", rawBox.checked);
  drawWires();
};
rawBox.addEventListener("change", showRawLines);
document.addEventListener("click", ({ target }) => {
  const key = target.closest(".record")?.dataset.key;
  // Dragging over a record selects its text.
  if (key !== undefined && getSelection().isCollapsed) choose(key === chosenKey() ? null : key);
});
document.addEventListener("keydown", ({ key }) => key === "Escape" && choose(null));
addEventListener("resize", drawWires);
addEventListener("pageshow", showRawLines);
addEventListener("hashchange", followAddress);
addEventListener("beforeprint", () => undoings.length || layOutPages());
addEventListener("afterprint", layOutScreen);
followAddress();
