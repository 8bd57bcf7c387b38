"use strict";

const RETRY_MS = 2000;
const element = (id) => document.getElementById(id);
const [list, hide, paper] = ["list", "hide", "paper"].map(element);
const unsaved = new Map(); // the last change to each field, until the server has it
let saving = Promise.resolve();
let moving = Promise.resolve();
let reachedByALetter = null; // the field, until something is typed in it
let shown = { key: sessionStorage.getItem("key") ?? "", list: [] };

async function ask(path, change) {
  const response = await fetch(`${path}?names=${hide.checked ? "hidden" : "shown"}`, {
    method: change ? "PUT" : "GET",
    headers: { Authorization: `Bearer ${location.hash.slice(1)}` },
    body: change && JSON.stringify(change),
  }).catch(() => {
    throw new Error("`hookschool mark` has stopped, or cannot be reached.");
  });
  if (response.ok) return response.json();
  const { error } = await response.json().catch(() => ({ error: response.statusText }));
  throw Object.assign(new Error(error), { isFinal: [400, 409].includes(response.status) });
}

function redraw(target, html) {
  // Left alone if it is the same, so that focus stays and a screen reader does not repeat it.
  if (target.drawn !== html) target.innerHTML = target.drawn = html;
}

function showProgress(view) {
  shown = view;
  const option = ({ key, title, state }) => new Option(`${title}: ${state}`, key);
  list.replaceChildren(...view.list.map(option));
  list.value = view.key;
  redraw(element("left"), view.left);
  for (const [part, html] of Object.entries(view.standings)) {
    redraw(element(`standing-${part}`), html);
  }
}

// `choose` gives a paper's key, once all that was typed is saved and earlier moves are made.
function show(choose, { takesFocus = true } = {}) {
  moving = moving.then(async () => {
    const focused = document.activeElement;
    element("trouble").textContent = "";
    paper.inert = true; // a key that is pressed now must not mark the student who is leaving
    try {
      await saving;
      const view = await ask(`/paper/${choose()}`);
      paper.innerHTML = view.paper;
      element("about").textContent = view.about;
      sessionStorage.setItem("key", view.key);
      showProgress(view);
      scrollTo(0, 0);
    } catch (error) {
      element("trouble").textContent = error.message;
    }
    paper.inert = false;
    // Without scrolling, since the text above the field is what has to be read first.
    (takesFocus ? paper.querySelector("input") : focused)?.focus({ preventScroll: true });
  });
}

function save(field, change) {
  const { part } = field.closest("[data-part]").dataset;
  unsaved.set(field, change);
  element("saved").textContent = "Saving…";
  saving = saving.then(() => send(part, field));
}

async function send(part, field) {
  while (unsaved.has(field)) {
    const change = unsaved.get(field);
    try {
      const view = await ask(`/part/${part}`, change);
      if (unsaved.get(field) === change) unsaved.delete(field);
      if (field.matches("input")) field.setAttribute("aria-invalid", !view.isInRange);
      showProgress(view);
      element("trouble").textContent = "";
      if (!unsaved.size) element("saved").textContent = "Saved";
    } catch (error) {
      element("saved").textContent = "Not saved";
      element("trouble").textContent = `Not saved. ${error.message}`;
      if (error.isFinal) unsaved.delete(field);
      else await new Promise((resolve) => setTimeout(resolve, RETRY_MS));
    }
  }
}

// The papers in turn after this one, which comes last.
function onward() {
  const after = shown.list.findIndex(({ key }) => key === shown.key) + 1;
  return [...shown.list.slice(after), ...shown.list.slice(0, after)];
}

const keyOf = (listed) => listed?.key ?? shown.key;
element("next").onclick = () => show(() => keyOf(onward()[0]));
element("previous").onclick = () => show(() => keyOf(onward().at(-2)));
element("next-left").onclick = () => show(() => keyOf(onward().find((p) => p.state !== "done")));

list.onchange = () => {
  const key = list.value;
  show(() => key, { takesFocus: false });
};

hide.onchange = () => {
  sessionStorage.setItem("hide", hide.checked);
  show(keyOf, { takesFocus: false });
};

function fieldAfter(field) {
  const fields = [...paper.querySelectorAll("input, textarea")];
  return fields[fields.indexOf(field) + 1];
}

paper.oninput = ({ target }) => {
  // A row of dashes stands for an absent student, however many questions the sheet has.
  if (target.dataset.choices && target.value === "--") target.value = "-";
  const change = { type: "comment", typed: target.value };
  if (target.matches("input")) Object.assign(change, { type: "value", item: +target.dataset.item });
  save(target, change);
  const isALetter = [...(target.dataset.choices ?? "")].includes(target.value.toUpperCase());
  // Never into the comment, where the student would read a letter too many.
  reachedByALetter = isALetter && fieldAfter(target).dataset.choices ? fieldAfter(target) : null;
  reachedByALetter?.focus();
};

paper.addEventListener("focusin", ({ target }) => target.matches("input") && target.select());

paper.onclick = ({ target }) => {
  if (!target.dataset.action) return;
  save(target, { type: target.dataset.action, digests: target.dataset.digests.split(" ") });
  show(keyOf);
};

onkeydown = (event) => {
  const { key, target } = event;
  if (key === "Enter" && (event.ctrlKey || event.metaKey)) element("next-left").click();
  else if (key === "ArrowDown" && event.altKey && target !== list) element("next").click();
  else if (key === "ArrowUp" && event.altKey && target !== list) element("previous").click();
  else if (key === "Enter" && target.matches(".item input")) {
    // A letter has moved on by itself, so an Enter after it must not skip the next question.
    if (target !== reachedByALetter) fieldAfter(target).focus();
    reachedByALetter = null;
  } else return;
  event.preventDefault();
};

onbeforeunload = (event) => {
  if (unsaved.size) event.preventDefault();
};

// `mark` was started again on this port, and its new token has been pasted in.
onhashchange = () => show(keyOf);

hide.checked = JSON.parse(sessionStorage.getItem("hide")) ?? hide.checked;
show(keyOf);
