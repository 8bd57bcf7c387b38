// Lab loads an extension as a module federation container. This one is written out, so that the
// course needs no Node and no build: it bundles nothing, and borrows Lab's own modules.
// The folder is not called "static": Lab would have browsers keep that for a year, past any upgrade.
(() => {
  const here = document.currentScript.src;
  const PLUGINS = ["in_step.js", "save_cells.js", "resting_widgets.js"];
  let shared;

  async function borrow(name) {
    const offers = Object.values(shared[name]);
    const factory = await (offers.find((offer) => offer.loaded) ?? offers[0]).get();
    return factory();
  }

  async function load(file) {
    const module = await import(new URL(file, here));
    return module.plugin(borrow);
  }

  (window._JUPYTERLAB ??= {}).hookschool = {
    init(scope) {
      shared = scope;
    },
    async get() {
      const plugins = await Promise.all(PLUGINS.map(load));
      return () => ({ __esModule: true, default: plugins });
    },
  };
})();
