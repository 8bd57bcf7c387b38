// Keeps what is on the screen in step with the files. Views follow their files all the time. Their
// edits are saved before anything runs, and a cell's also when the learner leaves it.

import { STYLE, askWhichToKeep, markUnstamped, setNotice, stampsIn } from "./notices.js";
import { cellViews, editorViews, watchEditor } from "./views.js";

const LOOK_EVERY_MS = 1000;
const MOST_ROUNDS = 8; // a file that a program keeps rewriting must not hold up a run for ever
const SHARED = "Another cell names this file too, so this one is saved only when you run it.";
const DELETED = "This file has been deleted. To write it again, change this cell.";
const BOTH = "This cell and its file have both changed.";

function widgetsOf(tracker) {
  return tracker.filter((widget) => widget.context.isReady && !widget.context.isDisposed);
}

function contextsOf(tracker) {
  return [...new Set(widgetsOf(tracker).map((widget) => widget.context))];
}

class Screen {
  #turn = Promise.resolve();
  #saving;
  #isLookDue = false;
  #inStep = new WeakSet(); // the models of cells that showed their files at the last look

  constructor(lab, notebooks, editors) {
    Object.assign(this, { lab, notebooks, editors });
  }

  shows(model) {
    return this.#inStep.has(model);
  }

  look() {
    if (this.#isLookDue) return;
    this.#isLookDue = true;
    this.#inTurn(() => {
      this.#isLookDue = false;
      return this.#round(() => false);
    });
  }

  saveEditedCells() {
    const isEdited = (view) => view.kind === "cell" && ![null, view.text].includes(view.agreed);
    if (this.#views().some(isEdited)) this.#inTurn(() => this.#round(isEdited));
  }

  // Gives "saved", "declined", or undefined if the server did not answer. Run All shares one call.
  saveAll() {
    this.#saving ??= this.#inTurn(() => this.#settle()).finally(() => (this.#saving = null));
    return this.#saving;
  }

  // Only a small request outlives its page, so each edit goes alone.
  saveOnLeaving() {
    for (const view of this.#views().filter((each) => !each.isShared && each.text !== each.agreed)) {
      this.#ask({ views: [described(view, true)] }, { keepalive: true });
    }
  }

  #inTurn(work) {
    this.#turn = this.#turn.then(work).catch((error) => console.warn("hookschool:", error));
    return this.#turn;
  }

  #views() {
    const cells = contextsOf(this.notebooks).flatMap(cellViews);
    return [...cells, ...contextsOf(this.editors).flatMap(editorViews)];
  }

  async #ask(screen, options) {
    const { ServerConnection, settings } = this.lab;
    const address = `${settings.baseUrl}hookschool/sync?no_track_activity=1`;
    const request = { method: "POST", body: JSON.stringify(screen), ...options };
    const response = await ServerConnection.makeRequest(address, request, settings);
    if (!response.ok) throw new Error(`The server answered ${response.status}.`);
    return response.json();
  }

  async #settle() {
    for (let round = 0; round < MOST_ROUNDS; round++) {
      const open = (await this.#round(() => true, true)).filter((each) => !each.isSettled);
      if (!open.length) return "saved";
      const conflict = open.find(({ view, changed }) => changed === "both" && !view.hasMovedOn);
      if (conflict) {
        const { view, fileText } = conflict;
        const kept = await askWhichToKeep(this.lab, view, fileText);
        if (!kept) return "declined";
        // The side that is not kept now counts as unchanged, so the next round replaces it.
        await (kept === "view" ? view.prevailOver(fileText) : view.agreeOn(view.text));
        round = 0;
      }
    }
  }

  async #round(shouldSave, isForARun = false) {
    const all = this.#views();
    all.filter((view) => view.isShared).forEach((view) => this.#note(view, SHARED, false));
    // A first line that is still being typed may name any file on the way.
    const isBeingNamed = (view) => view.agreed === null && this.#hasFocus(view);
    const views = all.filter((view) => !view.isShared && (isForARun || !isBeingNamed(view)));
    const panels = widgetsOf(this.notebooks);
    const stamps = panels.flatMap(stampsIn);
    panels.forEach(markUnstamped);
    const models = new Set(all.map((view) => view.model));
    for (const cell of panels.flatMap((panel) => panel.content.widgets)) {
      if (cell.editorWidget && !models.has(cell.model)) setNotice(cell.editorWidget.node);
    }
    if (!views.length && !stamps.length) return [];
    const answer = await this.#ask({ views: views.map((v) => described(v, shouldSave(v))), stamps });
    stamps.forEach((stamp, place) => stamp.mark(answer.stamps[place]));
    const results = [];
    for (const [place, view] of views.entries()) {
      const found = answer.views[place];
      if (!found) continue; // on a hub, other documents are not ours
      const isSettled = await this.#apply(view, found, shouldSave(view));
      results.push({ view, ...found, isSettled });
    }
    return results;
  }

  async #apply(view, { changed, fileText, error }, save) {
    const isDeleted = changed === "file" && fileText === null;
    if (changed === "neither") await view.markSaved();
    if (view.hasMovedOn) return false;
    if (view.kind === "cell") {
      const problem = error ?? (isDeleted ? DELETED : changed === "both" ? BOTH : undefined);
      this.#note(view, problem, !problem);
    }
    if (changed === "file" && !isDeleted) await view.follow(fileText);
    if (changed === "view" && save && view.kind === "editor") await view.context.save();
    return Boolean(error) || isDeleted || changed === "neither";
  }

  #cellsOf(view) {
    const cells = widgetsOf(this.notebooks).flatMap((panel) => panel.content.widgets);
    return cells.filter((cell) => cell.model === view.model);
  }

  #hasFocus(view) {
    return this.#cellsOf(view).some((cell) => cell.editor?.hasFocus());
  }

  #note(view, text, isInStep) {
    this.#inStep[isInStep ? "add" : "delete"](view.model);
    const action = text === BOTH && { label: "Compare and choose", run: () => this.saveAll() };
    for (const cell of this.#cellsOf(view)) {
      if (cell.editorWidget) setNotice(cell.editorWidget.node, text, action);
    }
  }
}

function described({ context, target, text, agreed }, save) {
  return { document: context.localPath, target, text, agreed, save };
}

// Lab has no signal that can hold a run back, so its function is wrapped.
function saveBeforeCellsRun(screen, CodeCell) {
  const execute = CodeCell.execute;
  CodeCell.execute = async (cell, session, metadata) => {
    const outcome = await screen.saveAll();
    if (outcome === "declined") throw new Error("Canceled"); // Lab stops quietly at this word
    const hookschool = outcome && { is_view: screen.shows(cell.model) };
    return execute(cell, session, { ...metadata, hookschool_screen: hookschool });
  };
}

function saveBeforeButtonsAct(screen) {
  let released;
  async function holdBack(click) {
    const button = click.target.closest?.(".jp-Notebook .jupyter-button");
    if (!button || button === released) return;
    click.stopPropagation();
    if ((await screen.saveAll()) === "declined") return;
    released = button;
    button.click();
    released = null;
  }
  document.addEventListener("click", holdBack, { capture: true });
}

function watch(screen, notebooks, editors) {
  let pause;
  function lookSoon() {
    clearTimeout(pause);
    pause = setTimeout(() => screen.look(), 100);
  }
  notebooks.widgetAdded.connect(async (_, { context }) => {
    await context.ready;
    context.model.contentChanged.connect(lookSoon);
    context.saveState.connect((_, state) => state === "started" && screen.saveEditedCells());
    screen.look();
  });
  editors.widgetAdded.connect(async (_, { context }) => {
    await context.ready;
    watchEditor(context);
    context.model.contentChanged.connect(lookSoon);
  });
  document.addEventListener("focusout", () => screen.saveEditedCells());
  let wasInTerminal = false; // where a check may be typed
  document.addEventListener("focusin", ({ target }) => {
    if (target.closest(".jp-Dialog")) return; // or Cancel would bring the question back
    const isInTerminal = Boolean(target.closest(".jp-Terminal"));
    if (isInTerminal && !wasInTerminal) screen.saveAll();
    wasInTerminal = isInTerminal;
  });
  document.addEventListener("visibilitychange", () => screen.look());
  window.addEventListener("pagehide", () => screen.saveOnLeaving());
  setInterval(() => document.hidden || screen.look(), LOOK_EVERY_MS);
}

export async function plugin(borrow) {
  const { Dialog } = await borrow("@jupyterlab/apputils");
  const { CodeCell } = await borrow("@jupyterlab/cells");
  const { IEditorTracker } = await borrow("@jupyterlab/fileeditor");
  const { INotebookTracker } = await borrow("@jupyterlab/notebook");
  const { ServerConnection } = await borrow("@jupyterlab/services");
  const { Widget } = await borrow("@lumino/widgets");
  return {
    id: "hookschool:in-step",
    autoStart: true,
    requires: [INotebookTracker, IEditorTracker],
    activate(app, notebooks, editors) {
      document.head.append(Object.assign(document.createElement("style"), { textContent: STYLE }));
      const settings = app.serviceManager.serverSettings;
      const screen = new Screen({ Dialog, Widget, ServerConnection, settings }, notebooks, editors);
      saveBeforeCellsRun(screen, CodeCell);
      saveBeforeButtonsAct(screen);
      watch(screen, notebooks, editors);
    },
  };
}
