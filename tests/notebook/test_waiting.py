"""The notice that a check is waiting does not outlast the wait."""

from contextlib import suppress

from IPython.core.interactiveshell import InteractiveShell

from hookschool.notebook import kernel
from hookschool.render.words import WAITING


def test_the_notice_is_wiped_even_if_the_check_is_interrupted(monkeypatch):
    shown = {}

    def publish(data, transient, **_):
        shown[transient["display_id"]] = data["text/plain"]

    monkeypatch.setattr(InteractiveShell, "initialized", lambda: True)
    monkeypatch.setattr("IPython.core.display_functions.publish_display_data", publish)
    monkeypatch.setattr(kernel, "is_watched", lambda: True)
    with suppress(KeyboardInterrupt), kernel.waiting_notice() as show_notice:
        show_notice()
        assert list(shown.values()) == [WAITING]
        raise KeyboardInterrupt
    assert list(shown.values()) == [""]
