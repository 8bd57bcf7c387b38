// The two views of a file: a %%save cell and an editor. Each remembers the text on which it last
// agreed with the file, from which the server tells which side has changed (workspace/views.py).

// In a cell's metadata, so that whatever brings back an old text brings back its memory too.
const AGREED = "hookschool_agreed";

function parse(source) {
  const [, target, text = ""] = source?.match(/^\s*%%save +(\S[^\n]*)(?:\n([^]*))?$/) ?? [];
  return { target: target?.trim(), text };
}

class CellView {
  kind = "cell";

  constructor(context, model) {
    this.context = context;
    this.model = model;
    this.source = model.sharedModel.getSource();
    Object.assign(this, parse(this.source));
    const before = parse(model.getMetadata(AGREED));
    this.agreed = before.target === this.target ? before.text : null;
    this.name = this.target;
  }

  get hasMovedOn() {
    return this.model.isDisposed || this.model.sharedModel.getSource() !== this.source;
  }

  agreeOn(text) {
    this.#quietly(() => this.model.setMetadata(AGREED, `%%save ${this.target}\n${text}`));
  }

  markSaved() {
    if (!this.model.isDisposed && this.agreed !== this.text) this.agreeOn(this.text);
  }

  follow(fileText) {
    const { sharedModel } = this.model;
    sharedModel.undoManager?.stopCapturing(); // one undo brings back just the text before
    this.#quietly(() => sharedModel.setSource(`%%save ${this.target}\n${fileText}`));
    sharedModel.undoManager?.stopCapturing();
    this.agreeOn(fileText);
  }

  prevailOver(fileText) {
    this.agreeOn(fileText);
  }

  #quietly(change) {
    const notebook = this.context.model;
    const wasDirty = notebook.dirty;
    change();
    notebook.dirty = wasDirty; // nothing of the learner's has changed
  }
}

const editorsAgreed = new WeakMap(); // by context

class EditorView {
  kind = "editor";

  constructor(context) {
    this.context = context;
    this.model = context.model;
    this.text = this.model.toString();
    this.agreed = editorsAgreed.get(context);
    this.name = context.path;
  }

  get hasMovedOn() {
    return this.context.isDisposed || this.model.toString() !== this.text;
  }

  agreeOn(text) {
    editorsAgreed.set(this.context, text);
  }

  async markSaved() {
    if (this.agreed === this.text) return;
    this.agreeOn(this.text);
    // Something else wrote this same text, and Lab would take that for a conflict.
    if (this.model.dirty && !this.hasMovedOn) await this.follow(this.text);
  }

  async follow(fileText) {
    let typed;
    const keepTyping = () => {
      const text = this.model.toString();
      if (text !== this.text && text !== fileText) typed = text;
    };
    this.model.contentChanged.connect(keepTyping);
    try {
      await this.context.revert();
    } finally {
      this.model.contentChanged.disconnect(keepTyping);
    }
    this.agreeOn(typed === undefined ? fileText : this.text);
    if (typed !== undefined) this.model.fromString(typed);
  }

  async prevailOver(fileText) {
    await this.follow(fileText); // or Lab would ask again, in its own words
    this.model.fromString(this.text);
  }
}

export function watchEditor(context) {
  if (editorsAgreed.has(context)) return;
  const agree = () => editorsAgreed.set(context, context.model.toString());
  let saving;
  agree();
  context.saveState.connect((_, state) => {
    if (state === "started") saving = context.model.toString();
    if (state === "completed") editorsAgreed.set(context, saving);
  });
}

export function editorViews(context) {
  return editorsAgreed.has(context) ? [new EditorView(context)] : [];
}

// Several cells for one file cannot all show it. They are marked, and save only when they are run.
export function cellViews(context) {
  const code = [...context.model.cells].filter((model) => model.type === "code");
  const views = code.map((model) => new CellView(context, model)).filter((view) => view.target);
  for (const view of views) {
    view.isShared = views.some((other) => other !== view && other.target === view.target);
  }
  return views;
}
