// A %%save cell is coloured as its file would be, and its lines are numbered as the file's are.

export async function plugin(borrow) {
  const { Compartment, Prec } = await borrow("@codemirror/state");
  const { Decoration, EditorView, ViewPlugin, lineNumbers } = await borrow("@codemirror/view");
  const { StreamLanguage } = await borrow("@codemirror/language");
  const lab = await borrow("@jupyterlab/codemirror");

  const plainText = StreamLanguage.define({ token: (line) => line.skipToEnd() ?? null });
  const magicLine = Decoration.set(Decoration.line({ class: "hookschool-magic" }).range(0));
  const asFile = [
    lineNumbers({ formatNumber: (line) => (line > 1 ? String(line - 1) : "") }),
    EditorView.decorations.of(magicLine),
    EditorView.baseTheme({
      ".hookschool-magic, .hookschool-magic *": {
        color: "var(--jp-content-font-color2) !important",
        fontWeight: "normal !important",
      },
    }),
  ];

  const targetOf = (state) => state.doc.line(1).text.match(/^\s*%%save +(\S.*)/)?.[1].trim();

  function followTarget(languages) {
    const look = new Compartment();
    const follower = ViewPlugin.define((view) => {
      let target;
      async function update() {
        const wanted = targetOf(view.state);
        if (wanted === target) return;
        target = wanted;
        const known = wanted && languages.findByFileName(wanted);
        const language = (await (known && languages.getLanguage(known)))?.support ?? plainText;
        if (wanted !== target) return; // it was edited again while the language loaded
        view.dispatch({ effects: look.reconfigure(wanted ? [Prec.highest(language), asFile] : []) });
      }
      update();
      return { update };
    });
    return [look.of([]), follower];
  }

  return {
    id: "hookschool:save-cells",
    autoStart: true,
    requires: [lab.IEditorExtensionRegistry, lab.IEditorLanguageRegistry],
    activate(_app, extensions, languages) {
      extensions.addExtension({
        name: "hookschool:save-cells",
        factory: ({ model }) =>
          model.type === "code"
            ? lab.EditorExtensionRegistry.createImmutableExtension(followTarget(languages))
            : null,
      });
    },
  };
}
