// Keeps a page's sections fresh, and sends the host's clicks.
"use strict";

const PAUSE_MS = 400;
const LOST = "The board does not answer. This page is out of date, and keeps trying.";
const REFUSED = "The board does not accept this page. Open the address that it printed, whole.";
const shown = {};
let isPressed = false;

// The token leaves the address bar, which a room may see, and serves the projector's page too.
function takeToken() {
  if (location.hash && location.pathname === "/host") {
    localStorage.setItem("hookschool-host", location.hash.slice(1));
    history.replaceState(null, "", location.pathname);
  }
}

async function ask(path, method = "GET", message = undefined) {
  const reply = await fetch(path, {
    method,
    body: JSON.stringify(message),
    headers: { Authorization: `Bearer ${localStorage.getItem("hookschool-host")}` },
    signal: AbortSignal.timeout(5000),
  });
  if (!reply.ok) throw Object.assign(new Error(reply.statusText), { status: reply.status });
  return reply;
}

// Laying out hundreds of rows is most of a refresh, so those that are unchanged stay in place.
function patch(body, freshRows) {
  const wanted = new Map(freshRows.map((row) => [row.outerHTML, row]));
  for (const row of [...body.children]) {
    if (wanted.has(row.outerHTML)) wanted.set(row.outerHTML, row);
    else row.remove();
  }
  let next = body.firstElementChild;
  for (const row of wanted.values()) {
    if (row === next) next = row.nextElementSibling;
    else body.insertBefore(row, next);
  }
}

function draw(section, html) {
  const chosen = section.querySelector("select")?.value;
  const fresh = document.createElement("template");
  fresh.innerHTML = shown[section.id] = html;
  const [rows, freshRows] = [section, fresh.content].map((each) => each.querySelector("tbody"));
  if (rows && freshRows) patch(rows, [...freshRows.children]);
  else section.replaceChildren(fresh.content);
  // With no question put, the list stays where the host left it.
  const list = section.querySelector("select");
  if (chosen && list && !list.querySelector("[selected]")) list.value = chosen;
}

async function refresh() {
  let trouble = "";
  try {
    const sections = await (await ask(document.body.dataset.live)).json();
    for (const [id, html] of Object.entries(sections)) {
      // A button that is replaced under the pointer loses its click.
      if (html !== shown[id] && !isPressed) draw(document.getElementById(id), html);
    }
  } catch (error) {
    trouble = [403, 429].includes(error.status) ? REFUSED : LOST;
  }
  document.getElementById("trouble").textContent = trouble;
  setTimeout(refresh, PAUSE_MS);
}

const actions = {
  ask: () => put(document.querySelector("#controls select").value, false),
  reveal: ({ question }) => put(question, true),
  show: ({ question }) => put(question, false),
  close: () => put(null, false),
  remove: ({ key, name }) =>
    confirm(`Take ${name} off the board, and delete their record?`) &&
    ask(`/host/learner/${key}`, "DELETE"),
  async save({ file }) {
    const link = document.createElement("a");
    link.href = URL.createObjectURL(await (await ask(`/host/${file}`)).blob());
    link.download = `workshop-${file}`;
    link.click();
  },
};

function put(question, reveal) {
  return ask("/host/question", "PUT", { question, reveal });
}

addEventListener("click", async ({ target }) => {
  const details = target.closest("[data-action]")?.dataset;
  try {
    if (details) await actions[details.action](details);
  } catch (error) {
    alert(`That did not work: ${error.message}`);
  }
});
addEventListener("pointerdown", ({ target, button }) => {
  isPressed = button === 0 && Boolean(target.closest("button, a"));
});
for (const name of ["pointerup", "pointercancel", "blur"]) {
  addEventListener(name, () => (isPressed = false));
}
addEventListener("hashchange", takeToken);
takeToken();
refresh();
