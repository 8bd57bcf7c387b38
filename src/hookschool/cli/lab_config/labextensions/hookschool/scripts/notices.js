// What the learner is shown: a note on a cell, the mark on an old verdict, and the one question.

const REPORT = "application/vnd.hookschool.report+json";
const OLD = {
  verdict: "Old verdict: the files have changed since this check. Check again.",
  zip: "Old zip: your answers have changed since it was packed. Pack them again.",
  unstamped: "Old verdict: the files may have changed since this check. Check again.",
};
export const STYLE = `
  .hookschool-notice {
    margin: 4px 0; padding: 4px 10px;
    border-left: 5px solid var(--jp-warn-color1); background: var(--jp-layout-color2);
    color: var(--jp-ui-font-color0); font: var(--jp-ui-font-size1) / 1.6 var(--jp-ui-font-family);
  }
  .hookschool-notice button { margin-left: 1em; cursor: pointer }
  .jp-InputArea-editor > .hookschool-notice { margin: 0 }
  .hookschool-old > :not(.hookschool-notice) { opacity: 0.7; filter: grayscale(1) }
  .hookschool-old.hookschool-zip a { pointer-events: none }
  .jp-Dialog-content:has(.hookschool-conflict) { width: min(1100px, 94vw); max-width: none; max-height: 90vh }
  .hookschool-conflict p { margin: 0 0 1em }
  .hookschool-sides { display: grid; grid-template-columns: 1fr 1fr; gap: 12px }
  .hookschool-sides > section { min-width: 0 }
  .hookschool-sides h3 { margin: 0 0 4px; font-size: inherit }
  .hookschool-sides pre {
    margin: 0; padding: 6px 0; max-height: 55vh; overflow: auto; white-space: pre-wrap;
    overflow-wrap: anywhere; font: var(--jp-code-font-size) / 1.4 var(--jp-code-font-family);
    border: 1px solid var(--jp-border-color1); background: var(--jp-cell-editor-background);
  }
  .hookschool-sides pre > * { display: block; padding: 0 8px; border-left: 4px solid transparent }
  .hookschool-sides pre > mark {
    color: inherit; border-color: var(--jp-warn-color1);
    background: color-mix(in srgb, var(--jp-warn-color1) 22%, transparent);
  }`;

function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

// Without a text, the notice goes. `action` is a button's label and what it does.
export function setNotice(parent, text, action) {
  const shown = parent.querySelector(":scope > .hookschool-notice");
  if (shown?.firstChild.textContent === text) return;
  shown?.remove();
  if (!text) return;
  const notice = element("div", { className: "hookschool-notice", role: "status" }, text);
  if (action) {
    const properties = { className: "jp-mod-styled jp-mod-accept", onclick: action.run };
    notice.append(element("button", properties, action.label));
  }
  parent.prepend(notice);
}

function markOld(node, text) {
  node.classList.toggle("hookschool-old", Boolean(text));
  setNotice(node, text);
}

// The verdicts and zips of a notebook, as notebook/stamped.py writes them.
export function stampsIn(panel) {
  return panel.content.widgets
    .flatMap((cell) => [...cell.node.querySelectorAll(".hookschool-stamped")])
    .map((node) => ({
      document: panel.context.localPath,
      stamp: node.querySelector(".hookschool-stamp")?.textContent ?? "",
      mark: (isCurrent) =>
        markOld(node, isCurrent ? undefined : OLD[node.matches(".hookschool-zip") ? "zip" : "verdict"]),
    }));
}

// Nothing says which files these graded: an earlier release or a program stored them.
export function markUnstamped(panel) {
  for (const { outputArea } of panel.content.widgets) {
    outputArea?.widgets.forEach(({ node }, place) => {
      const html = outputArea.model.get(place)?.data[REPORT] && node.querySelector(".jp-RenderedHTML");
      if (html && !html.querySelector(".hookschool-stamped")) markOld(html, OLD.unstamped);
    });
  }
}

function side(title, text, otherText) {
  const others = new Set(otherText.split("\n"));
  const lines = text.trimEnd().split("\n");
  const shown = lines.map((line) => element(others.has(line) ? "span" : "mark", {}, `${line}\n`));
  return element("section", {}, element("h3", {}, title), element("pre", { tabIndex: 0 }, ...shown));
}

// Gives "view", "file", or undefined if the learner will not choose now.
export async function askWhichToKeep({ Dialog, Widget }, view, fileText) {
  const node = element(
    "div",
    { className: "hookschool-conflict" },
    element("p", {}, `${view.name} has two versions. The one that you do not keep goes to .hookschool/backups.`),
    element(
      "div",
      { className: "hookschool-sides" },
      side(`In the ${view.kind}`, view.text, fileText),
      side("In the file", fileText, view.text),
    ),
  );
  const choice = (label, kept) => Dialog.okButton({ label, actions: [kept] });
  const dialog = new Dialog({
    title: `The ${view.kind} and its file have both changed`,
    body: new Widget({ node }),
    buttons: [
      Dialog.cancelButton(),
      choice(`Keep the ${view.kind}'s text`, "view"),
      choice("Keep the file's text", "file"),
    ],
    defaultButton: 0, // a second Shift+Enter must not choose
  });
  const asking = dialog.launch();
  dialog.ready.then(() => {
    for (const text of node.querySelectorAll("pre")) {
      text.scrollTop = (text.querySelector("mark")?.offsetTop ?? 0) - text.offsetTop - 60;
    }
  });
  return (await asking).button.actions[0];
}
