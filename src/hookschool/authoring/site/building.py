"""Write the pages as Markdown in a temporary folder, and have Sphinx make a site of them."""

import io
import re
import shutil
from pathlib import Path
from tempfile import TemporaryDirectory

from sphinx.application import Sphinx
from sphinx.util.console import nocolor
from sphinx.util.docutils import docutils_namespace, patch_docutils

from hookschool.authoring.site.agenda import read_agenda
from hookschool.authoring.site.cells import read_cells
from hookschool.authoring.site.destination import earlier_files, replace_site
from hookschool.authoring.site.pages import home_page, lesson_page, manual_page, slides_page
from hookschool.authoring.site.places import Places
from hookschool.authoring.site.slides import deck
from hookschool.course import Course, CourseError

_STATIC = Path(__file__).with_name("static")


def build_site(course: Course, out: Path, github: str | None = None) -> list[str]:
    """Returns what the author should know of, such as a link that leads nowhere."""
    if github is not None and not re.fullmatch(r"[\w.-]+/[\w.-]+", github, re.ASCII):
        raise CourseError(f"--github takes OWNER/NAME, such as ada/my-course, and not {github!r}.")
    earlier = earlier_files(out)
    with TemporaryDirectory(prefix="hookschool-site-") as scratch:
        source, built = Path(scratch, "source"), Path(scratch, "built")
        warnings = _write_pages(Places(course, github), source, built)
        warnings += _run_sphinx(course, source, built, Path(scratch, "cache"))
        replace_site(out, earlier, built)
    return warnings


def _write_pages(places: Places, source: Path, built: Path) -> list[str]:
    """Slides are whole pages already, so they go straight to the built site."""
    course, warnings = places.course, []
    agenda = read_agenda(course)
    _write(source / "index.md", home_page(places))
    _write(source / "slides/index.md", slides_page(places, agenda))
    for path in places.manual:
        _write(source / f"manual/{path.name}", manual_page(places, path))
    for lesson in course.lessons:
        cells = read_cells(course, lesson)
        _write(source / f"lessons/{lesson.id}.md", lesson_page(places, lesson, cells))
        _write(built / f"slides/{lesson.id}.html", deck(places, lesson, cells, agenda))
        if any(cell.kind == "code" for cell in cells) and not any(cell.outputs for cell in cells):
            warnings.append(
                f"{lesson.notebook} has no outputs to show. "
                "`hookschool course check DIR --store-outputs` stores them."
            )
    for name, path in places.pictures.items():
        for folder in (source, built):
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(path, folder / name)
    return warnings


def _write(path: Path, text: str) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text, encoding="utf-8")


def _run_sphinx(course: Course, source: Path, built: Path, cache: Path) -> list[str]:
    settings = {
        "project": course.title,
        "extensions": ["myst_parser"],
        "myst_heading_anchors": 4,
        "myst_enable_extensions": ["colon_fence", "strikethrough"],
        "highlight_language": "text",
        "smartquotes": False,  # it would turn --flag into a dash
        # A lesson shows broken JSON on purpose, and Jupyter lets headings skip a level.
        "suppress_warnings": ["misc.highlighting_failure", "myst.header", "myst.strikethrough"],
        "pygments_style": "a11y-high-contrast-light",
        "html_theme": "furo",
        "html_title": course.title,
        "html_static_path": [str(_STATIC)],
        "html_css_files": ["course.css"],
        "html_js_files": ["course.js"],
        "html_copy_source": False,
        "html_use_index": False,
        "html_show_copyright": False,
    }
    warnings = io.StringIO()
    nocolor()
    with patch_docutils(), docutils_namespace():
        Sphinx(source, None, built, cache, "html", settings, None, warnings).build()
    return warnings.getvalue().replace(f"{source}/", "").splitlines()
