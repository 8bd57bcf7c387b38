// A widget works only with the kernel that made it. Once that has gone, its output keeps just the
// plain HTML that came with it (see notebook/display.py), which says how to wake it.

const VIEW = "application/vnd.jupyter.widget-view+json";
const RESTING = "hookschool_resting"; // in a cell's metadata: newer HTML, by the widget's id
const GONE = ["restarting", "autorestarting", "dead"];
const STYLE = `
  .hookschool-cut-off .jp-OutputArea-output > .jupyter-widgets { opacity: 0.4; pointer-events: none }
  .hookschool-cut-off .jp-OutputArea-output:has(> .jupyter-widgets)::before {
    content: "No connection to the kernel. If JupyterLab has stopped, start it again.";
    font-style: italic;
  }`;

function* widgetsOf(notebook) {
  if (!notebook.getMetadata("hookschool")) return; // on a hub, other notebooks are not ours
  for (const cell of notebook.cells) {
    for (let place = 0; place < (cell.outputs?.length ?? 0); place++) {
      const id = cell.outputs.get(place).data[VIEW]?.model_id;
      if (id) yield { cell, place, id };
    }
  }
}

function putToRest({ cell, place, id }) {
  const output = cell.outputs.get(place).toJSON();
  const newer = cell.getMetadata(RESTING)?.[id];
  delete output.data[VIEW];
  if (newer) output.data["text/html"] = newer;
  cell.deleteMetadata(RESTING);
  cell.outputs.set(place, output);
}

function watch(panel) {
  const { model: notebook, sessionContext: session } = panel.context;
  const alive = new Set();
  const viewOf = (cell) => panel.content.widgets.find((view) => view.model === cell);

  function sweep() {
    if (notebook.isDisposed) return;
    const wasDirty = notebook.dirty;
    [...widgetsOf(notebook)].filter(({ id }) => !alive.has(id)).forEach(putToRest);
    notebook.dirty = wasDirty; // nothing of the learner's has changed
  }

  function kernelHasGone() {
    alive.clear();
    sweep();
  }

  session.iopubMessage.connect((_, { header, content }) => {
    if (header.msg_type === "comm_open") alive.add(content.comm_id);
    const request = header.msg_type === "comm_msg" && content.data.content;
    for (const { cell, id } of request ? widgetsOf(notebook) : []) {
      if (id !== content.comm_id) continue;
      if (request.resting) cell.setMetadata(RESTING, { [id]: request.resting });
      if (request.scroll) viewOf(cell)?.node.scrollIntoView();
    }
  });
  session.statusChanged.connect((_, status) => GONE.includes(status) && kernelHasGone());
  session.kernelChanged.connect(kernelHasGone);
  // Reloading the file, or an undo, can bring back the widgets of an earlier kernel.
  notebook.contentChanged.connect(() => setTimeout(sweep));
  panel.context.ready.then(sweep);
}

export async function plugin(borrow) {
  const { INotebookTracker } = await borrow("@jupyterlab/notebook");
  return {
    id: "hookschool:resting-widgets",
    autoStart: true,
    requires: [INotebookTracker],
    activate(_app, notebooks) {
      document.head.append(Object.assign(document.createElement("style"), { textContent: STYLE }));
      const watched = new WeakSet(); // a second view of a notebook shares its context
      notebooks.widgetAdded.connect((_, panel) => {
        if (!watched.has(panel.context)) watch(panel);
        watched.add(panel.context);
        // A connection may come back, so its widgets only wait.
        panel.sessionContext.connectionStatusChanged.connect((_, status) =>
          panel.toggleClass("hookschool-cut-off", status !== "connected"),
        );
      });
    },
  };
}
