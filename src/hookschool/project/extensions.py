"""Find the hooks outside the settings: in plugins, skills, commands and agents."""

import posixpath
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

from hookschool.project.finding import Place, quote
from hookschool.project.frontmatter import BadYaml, HasAliases, hooks_in, name_in
from hookschool.project.handler import Document, Plugin, Source, SourceKind
from hookschool.project.layout import Layout
from hookschool.project.located import Located, located, objects_in, parse_located

MANIFEST = ".claude-plugin/plugin.json"
MARKETPLACE = ".claude-plugin/marketplace.json"
_FOLDERS: dict[SourceKind, str] = {"skill": "skills", "command": "commands", "agent": "agents"}


@dataclass
class Extensions:
    plugins: list[Plugin] = field(default_factory=list)
    documents: dict[str, Document] = field(default_factory=dict)
    unparsed: list[str] = field(default_factory=list)  # files that hold no JSON object
    bad_yaml: dict[Place, str] = field(default_factory=dict)  # each with the parser's complaint
    missing: dict[Place, str] = field(default_factory=dict)  # each with the path that it names
    gaps: list[str] = field(default_factory=list)  # what could not be followed from here


def find_extensions(layout: Layout, settings: dict[str, Located]) -> Extensions:
    search = _Search(layout, settings)
    search.own_plugins()
    search.enabled_plugins()
    for folder in layout.claude_folders:
        for kind, inside in _FOLDERS.items():
            search.markdown(kind, f"{folder}/{inside}")
    return search.found


def _paths_in(value: Any) -> list[str]:
    return [each for each in (value if isinstance(value, list) else [value]) if type(each) is str]


def _object(holder: Any, *keys: str) -> Located:
    for key in keys:
        holder = holder.get(key) if isinstance(holder, Located) else None
    return holder if isinstance(holder, Located) else located(1, [])


def _join(*parts: str) -> str:
    return posixpath.normpath(posixpath.join(*parts))


class _Search:
    def __init__(self, layout: Layout, settings: dict[str, Located]) -> None:
        self.found = Extensions()
        self._layout = layout
        self._settings = settings
        self._switches = {
            plugin: (on, Place(name, top["enabledPlugins"].lines[plugin]))
            for name, top in settings.items()
            for plugin, on in _object(top, "enabledPlugins").items()
        }

    def own_plugins(self) -> None:
        layout = self._layout
        catalog = self._json(f"{layout.root}/{MARKETPLACE}")
        for entry in objects_in(catalog.get("plugins")):
            on, _ = self._switches.get(f"{entry.get('name')}@{catalog.get('name')}", (False, None))
            if not on:
                self._listed_plugin(layout.root, catalog, entry, enabled=False)
        named = self._json(f"{layout.root}/{MANIFEST}").get("name")
        enabled = [key.partition("@")[0] for key, (on, _) in self._switches.items() if on]
        if layout.has(f"{layout.root}/{MANIFEST}") and named not in enabled:
            self._plugin(layout.root, enabled=False)

    def enabled_plugins(self) -> None:
        for key, (on, place) in self._switches.items():
            if on and not key.endswith(("@skills-dir", "@builtin")) and not self._installed(key):
                self.found.gaps.append(
                    f"The plugin {quote(key)} is enabled ({place}) but not installed here, "
                    "so its hooks are unknown."
                )
        for folder in (self._layout.user_folder, f"{self._layout.root}/.claude"):
            for path in self._layout.paths(f"{folder}/skills", f"*/{MANIFEST}"):
                if self._switches.get(f"{self._json(path).get('name')}@skills-dir", (True,))[0]:
                    self._plugin(path.removesuffix(f"/{MANIFEST}"), enabled=True)

    def _installed(self, key: str) -> bool:
        layout, (name, _, market) = self._layout, key.partition("@")
        store = f"{layout.user_folder}/plugins"
        known = [_object(top, "extraKnownMarketplaces", market) for top in self._settings.values()]
        known.append(_object(self._json(f"{store}/known_marketplaces.json"), market))
        for source in (_object(each, "source") for each in known):
            if source.get("source") == "directory":  # its plugins are used where they are
                folder = _join(layout.root, str(source.get("path")))
                catalog = self._json(f"{folder}/{MARKETPLACE}")
                for entry in objects_in(catalog.get("plugins")):
                    if entry.get("name") == name and isinstance(entry.get("source"), str):
                        self._listed_plugin(folder, catalog, entry, enabled=True)
                        return True
        installs = _object(self._json(f"{store}/installed_plugins.json"), "plugins").get(key)
        copies = objects_in(installs if isinstance(installs, list) else [installs])
        copies.sort(
            key=lambda copy: (copy.get("projectPath") != layout.root, "projectPath" in copy)
        )
        for folder in (str(copy.get("installPath")) for copy in copies):
            if layout.paths(folder, "*") or layout.has(f"{folder}/{MANIFEST}"):
                self._plugin(folder, enabled=True, name=name)
                return True
        return False

    def _listed_plugin(self, top: str, catalog: Located, entry: Located, *, enabled: bool) -> None:
        name, source = str(entry.get("name")), entry.get("source")
        file = self._layout.key_of(f"{top}/{MARKETPLACE}")
        place = Place(file, entry.lines.get("source", entry.line))
        if not isinstance(source, str):
            gap = f"The plugin {quote(name)} ({place}) is kept elsewhere, so its hooks are unknown."
            self.found.gaps.append(gap)
            return
        base = "" if source.startswith(".") else _object(catalog, "metadata").get("pluginRoot", "")
        folder = _join(top, str(base), source)
        if not (self._layout.paths(folder, "*") or self._layout.has(f"{folder}/{MANIFEST}")):
            self.found.missing[place] = source
        elif plugin := self._plugin(folder, enabled=enabled, name=name):
            self._declared(plugin, file, entry)

    def _plugin(self, folder: str, *, enabled: bool, name: str = "") -> Plugin | None:
        if any(plugin.folder == folder for plugin in self.found.plugins):
            return None
        manifest = self._json(f"{folder}/{MANIFEST}")
        name = str(manifest.get("name") or name or posixpath.basename(folder))
        plugin = Plugin(name, folder, enabled)
        self.found.plugins.append(plugin)
        self._hooks_file(plugin, f"{folder}/hooks/hooks.json")
        self._declared(plugin, self._layout.key_of(f"{folder}/{MANIFEST}"), manifest)
        for kind, inside in _FOLDERS.items():
            for path in (inside, *_paths_in(manifest.get(inside))):
                self.markdown(kind, _join(folder, path), plugin)
        return plugin

    def _declared(self, plugin: Plugin, file: str, manifest: Located) -> None:
        """A manifest's `hooks` holds events, or paths of files that do."""
        declared = manifest.get("hooks")
        for path in _paths_in(declared):
            if self._layout.has(_join(plugin.folder, path)):
                self._hooks_file(plugin, _join(plugin.folder, path))
            else:
                self.found.missing[Place(file, manifest.lines["hooks"])] = path
        for events in objects_in(declared if isinstance(declared, list) else [declared]):
            if file in self.found.documents:
                where = Place(file, events.line)
                self.found.gaps.append(f"Only a file's first set of hooks is read, not {where}.")
            else:
                top = located(manifest.line, [("hooks", events, manifest.lines["hooks"])])
                self._add(file, Source("plugin", plugin.name, plugin, plugin.folder), top)

    def _hooks_file(self, plugin: Plugin, path: str) -> None:
        if top := self._json(path):
            source = Source("plugin", plugin.name, plugin, plugin.folder)
            self._add(self._layout.key_of(path), source, top)

    def markdown(self, kind: SourceKind, folder: str, plugin: Plugin | None = None) -> None:
        for path, name in self._named_files(kind, folder):
            file = self._layout.key_of(path)
            text = self._text(file)
            try:
                top = hooks_in(text)
            except HasAliases:
                self.found.gaps.append(f"The hooks in {quote(file)} use YAML aliases: not read.")
                continue
            except BadYaml as error:
                self.found.bad_yaml[Place(file, error.line)] = str(error)
                continue
            if top:
                called = (name_in(text) or name) if kind == "agent" else name
                root = posixpath.dirname(path) if kind == "skill" else ""
                if plugin:
                    called, root = f"{plugin.name}:{called}", plugin.folder
                self._add(file, Source(kind, called, plugin, root), top)

    def _named_files(self, kind: SourceKind, folder: str) -> Iterator[tuple[str, str]]:
        if kind == "skill":
            for pattern in ("SKILL.md", "*/SKILL.md"):
                for path in self._layout.paths(folder, pattern):
                    yield path, posixpath.basename(posixpath.dirname(path))
            for file in map(self._layout.key_of, self._layout.paths(folder, "*/*/SKILL.md")):
                if "\nhooks:" in self._text(file).partition("\n---")[0]:
                    gap = f"{quote(file)} has hooks, but lies deeper than skills are looked for."
                    self.found.gaps.append(gap)
        elif self._layout.has(folder):
            yield folder, posixpath.basename(folder).removesuffix(".md")
        else:
            for path in self._layout.paths(folder, "**/*.md"):
                yield path, path.removeprefix(f"{folder}/").removesuffix(".md").replace("/", ":")

    def _add(self, file: str, source: Source, top: Located) -> None:
        self.found.documents.setdefault(file, Document(source, top))

    def _text(self, file: str) -> str:
        if why := self._layout.why_unread(file):
            self.found.gaps.append(f"{quote(file)} was not read: {why}.")
        return self._layout.files[file].text

    def _json(self, path: str) -> Located:
        """Empty if there is no such file, or if it holds no object."""
        file = self._layout.key_of(path)
        if file not in self._layout.files or not (text := self._text(file)).strip():
            return located(1, [])
        try:
            top = parse_located(text)
        except (ValueError, RecursionError):
            top = None
        if not isinstance(top, Located):
            self.found.unparsed.append(file)
        return _object(top)
