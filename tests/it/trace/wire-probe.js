// Appended to a trace page: names each record by what a reader sees, and notes where the records
// and the ends of the wires are on the screen. Each also gets a colour of its own, by which it can
// be found in the PDF.
addEventListener("load", () => {
  const words = (node) => node.innerText.replace(/\s+/g, " ").trim();
  const colour = (kind, number) => `rgb(${kind}, ${number >> 8}, ${number & 255})`;
  const sections = [...document.querySelectorAll("section")];
  const seen = new Map();
  const records = [...document.querySelectorAll(".line, .record")].map((record, number) => {
    const cell = record.closest(".cell");
    let sender = cell.matches(".arrived") ? record : null;
    while (sender && !sender.matches("h5")) sender = sender.previousElementSibling;
    // A key's values come in no promised order.
    const values = [...record.querySelectorAll("i")].map(words).sort().join("; ");
    const text = cell.matches(".groups") ? `${words(record.querySelector("b"))} ${values}` : words(record);
    const task = record.closest(".task").querySelector("h4").firstChild.textContent.trim();
    const name = [sections.indexOf(record.closest("section")), task, sender ? words(sender) : cell.classList[1], text].join(" | ");
    seen.set(name, (seen.get(name) ?? 0) + 1);
    record.style.background = colour(7, number);
    const { left, top, right, bottom } = record.getBoundingClientRect();
    return { name: `${name} | ${seen.get(name)}`, box: [left, top, right, bottom] };
  });
  const wires = [...document.querySelectorAll(".wires path")].map((path, number) => {
    Object.assign(path.style, { stroke: colour(9, number), strokeOpacity: 1, strokeDasharray: "none" });
    const ends = [0, path.getTotalLength()].map((length) => {
      const { x, y } = path.getPointAtLength(length);
      return new DOMPoint(x, y).matrixTransform(path.getScreenCTM());
    });
    return ends.map(({ x, y }) => [x, y]);
  });
  document.body.dataset.found = encodeURIComponent(JSON.stringify({ records, wires }));
});
