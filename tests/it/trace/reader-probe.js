// Appended to a trace page: uses the page as a reader would, and notes what it shows.
addEventListener("load", () => {
  const texts = (selector) => [...document.querySelectorAll(selector)].map((node) => node.innerText);
  const list = document.querySelector("select");
  const shown = () => ({
    picked: list.selectedOptions[0].text,
    marks: texts("mark"),
    wires: [...document.querySelectorAll(".wires path")].filter((path) => getComputedStyle(path).display !== "none").length,
    mapped: texts(".mapped .chosen"),
    results: texts(".results .chosen"),
  });
  const isInView = (element) => {
    const box = element?.getBoundingClientRect();
    return !!box && element.contains(document.elementFromPoint(box.left + 5, box.top + box.height / 2));
  };
  const found = { scripts: document.scripts.length, keys: [...list.options].slice(1).map(({ text }) => text) };
  found.fromAddress = shown();
  found.message = texts("output")[0];
  found.inView = { scrolled: scrollY > 0, key: isInView(document.querySelector(".chosen")), headings: isInView(document.querySelector("h3")) };
  found.clicked = {};
  for (const key of document.querySelectorAll(".results .record b")) {
    key.click();
    found.clicked[key.textContent] = shown();
  }
  list.selectedIndex = 1;
  list.dispatchEvent(new Event("change"));
  found.fromList = shown();
  document.getElementById("raw").click();
  found.raw = shown().mapped;
  document.dispatchEvent(new KeyboardEvent("keydown", { key: "Escape" }));
  found.escaped = shown();
  document.body.dataset.found = encodeURIComponent(JSON.stringify(found));
});
