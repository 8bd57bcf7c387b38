// The event explorer's search, which needs a kernel in the notebook.
function addFilter(explorer) {
  const filter = document.createElement("div");
  filter.className = "event-filter";
  filter.innerHTML = `
    <label>search <input type="search" placeholder="compact, agent_id, ..."></label>
    <label><input type="checkbox"> exit 2 can stop it</label>
    <output></output>`;
  explorer.prepend(filter);
  const [search, onlyBlocking] = filter.querySelectorAll("input");
  // An event has two rows. The second is one wide cell, with its payload.
  const events = [...explorer.querySelectorAll("td[colspan]")].map(({ parentElement: row }) => [
    row.previousElementSibling,
    row,
  ]);

  function narrow() {
    const words = search.value.toLowerCase().split(/\s+/);
    if (onlyBlocking.checked) words.push("⊘");
    for (const rows of events) {
      const text = rows.map((row) => row.textContent.toLowerCase()).join(" ");
      for (const row of rows) row.hidden = !words.every((word) => text.includes(word));
    }
    const shown = events.filter(([row]) => !row.hidden).length;
    filter.querySelector("output").value = `${shown} of ${events.length} events`;
  }

  filter.addEventListener("input", narrow);
  narrow();
}

// What scrolls sideways has to be in reach of the keyboard.
function letKeysScroll() {
  for (const box of document.querySelectorAll(".table-wrapper, .output")) {
    if (box.scrollWidth > box.clientWidth) box.tabIndex = 0;
  }
}

addEventListener("DOMContentLoaded", () => {
  document.querySelectorAll(".event-explorer").forEach(addFilter);
  letKeysScroll();
  // Sphinx makes the sidebar's captions headings, and gives them no level.
  for (const caption of document.querySelectorAll(".caption[role=heading]")) {
    caption.setAttribute("aria-level", 2);
  }
});
addEventListener("resize", letKeysScroll);
