"""Where each of a course's files lies on the site, and links rewritten to lead there."""

import posixpath
import re
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from urllib.parse import unquote, urlsplit

from hookschool.course import BUILT_IN, START_PAGE, Course, Lesson

# What the site of an instructor's own course takes from hookschool's manual.
_FOR_LEARNERS = ("installing", "learning", "workspace", "handing-in", "reference")
_PICTURES = (".svg", ".png", ".jpg", ".jpeg", ".gif", ".webp")
# Code is matched too, so that an example of a link is passed over.
_CODE_OR_LINK = re.compile(
    r"^ *(?P<fence>`{3,}).*?^ *(?P=fence)|(?P<ticks>`+)[^\n]*?(?P=ticks)"
    r"|(?P<picture>!?)\[(?P<words>[^\[\]]*)\]\((?P<target>[^\s()]+)(?P<title> \"[^\"]*\")?\)",
    re.MULTILINE | re.DOTALL,
)


@dataclass(frozen=True)
class Places:
    course: Course
    github: str | None
    # Those that a page has linked to so far, by their place on the site. No other is published.
    pictures: dict[str, Path] = field(default_factory=dict)

    @property
    def is_built_in(self) -> bool:
        return self.course.id == "hookschool"

    @cached_property
    def manual(self) -> list[Path]:
        """Never from an instructor's own docs/, which may be private."""
        first = [BUILT_IN / f"docs/{name}.md" for name in _FOR_LEARNERS]
        others = sorted(set(BUILT_IN.glob("docs/*.md")) - set(first))
        return first + others if self.is_built_in else first

    @cached_property
    def _pages(self) -> dict[str, str]:
        return {
            f"lessons/{START_PAGE}": "index",
            "README.md": "index",
            **{f"lessons/{each.notebook}": f"lessons/{each.id}" for each in self.course.lessons},
            **{f"docs/{path.name}": f"manual/{path.stem}" for path in self.manual},
        }

    @cached_property
    def _all_pictures(self) -> dict[str, Path]:
        files = {f"lessons/{name}": path for name, path in self.course.material.items()}
        files |= {f"docs/{path.name}": path for path in BUILT_IN.glob("docs/*")}
        return {name: path for name, path in files.items() if path.suffix.lower() in _PICTURES}

    def binder(self, lesson: Lesson) -> str | None:
        if not (self.github and (self.course.root / ".binder").is_dir()):
            return None
        notebook = f"lab/tree/hookschool-work/{lesson.notebook}"
        return f"https://mybinder.org/v2/gh/{self.github}/HEAD?urlpath={notebook}"

    def relinked(self, markdown: str, origin: str, up: str = "../", suffix: str = ".md") -> str:
        """`origin` is the text's folder in the course, and `up` the way to the site's top.

        A link to something that the site does not hold is left as its words.
        """

        def relink(found: re.Match[str]) -> str:
            if not found["target"] or re.match(r"[a-z]+:|//", found["target"]):
                return found[0]
            target = urlsplit(found["target"])
            name = posixpath.normpath(f"{origin}/{unquote(target.path)}")
            anchor = f"#{target.fragment.lower()}" if target.fragment else ""
            if not target.path:
                place = anchor
            elif name in self._pages:
                place = f"{up}{self._pages[name]}{suffix}{anchor}"
            elif name in self._all_pictures:
                self.pictures[f"pictures/{name}"] = self._all_pictures[name]
                place = f"{up}pictures/{name}"
            else:
                return found["words"]
            return f"{found['picture']}[{found['words']}](<{place}>{found['title'] or ''})"

        return _CODE_OR_LINK.sub(relink, markdown)
