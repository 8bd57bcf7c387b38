"""What a project's hooks make of one call that its user names."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from hookschool.cases import Case, Result
from hookschool.cases.expectations import how_it_broke
from hookschool.diagnosis import Expectation, Finding, explain
from hookschool.harness import Decision, Fate, HookRun, Run, ToolCall
from hookschool.project import Project

NO_MODEL = "No real model was asked, so what `prompt` and `agent` handlers would say is unknown."
MODEL_KINDS = ("prompt", "agent")


def probe_cases(
    commands: Sequence[str] = (), paths: Sequence[str] = (), expected: Decision | None = None
) -> list[Case]:
    return [
        *(Case(bash=command, expect=expected) for command in commands),
        *(Case(write=path, expect=expected) for path in paths),
    ]


@dataclass(frozen=True)
class Probe:
    result: Result

    @property
    def call(self) -> ToolCall | None:
        """None if the run never got that far."""
        return next(iter(self.result.run.calls), None) if self.result.run else None

    @property
    def answers(self) -> list[HookRun]:
        """Of the hooks that saw the call before it was decided."""
        hooks = self.call.hooks if self.call else ()
        early = (hook for hook in hooks if hook.event in ("PreToolUse", "PermissionRequest"))
        return sorted(early, key=lambda hook: (hook.event != "PreToolUse", hook.command))

    @property
    def outcome(self) -> Fate | None:
        return self.result.outcome

    @property
    def as_expected(self) -> bool:
        return self.outcome not in (None, "invalid") and self.result.case.expect in (
            None,
            self.outcome,
        )

    @property
    def note(self) -> str | None:
        """Why there is no verdict."""
        if self.result.no_verdict and any(hook.kind in MODEL_KINDS for hook in self.answers):
            return NO_MODEL
        return self.result.no_verdict

    def findings(self, project: Project) -> list[Finding]:
        """Of the call's own hooks, which may be at fault even if the outcome is the one wanted."""
        run = self.result.run
        if run is None or not (self.result.passed or self._only_others_broke(run, project)):
            return list(self.result.findings)
        awaited = [hook for hook in self.answers if not hook.background]
        return explain(Expectation("be_heeded", hooks=awaited), run, project)

    def _only_others_broke(self, run: Run, project: Project) -> bool:
        if not self.call or run.trouble or run.settings_errors or run.plugin_errors:
            return False
        return self.as_expected and not any(how_it_broke(h, project) for h in self.call.hooks)

    def as_json(self) -> dict[str, Any]:
        case = self.result.case
        fields = ("command", "exit_code", "stdout", "stderr")
        return {
            "tool": "Bash" if case.bash else "Write",
            "subject": case.bash or case.write,
            "outcome": self.outcome,
            "expected": case.expect,
            "payload": self.call.payload if self.call else None,
            "answers": [
                {"type": hook.kind, **{field: getattr(hook, field) for field in fields}}
                for hook in self.answers
                if hook.kind not in MODEL_KINDS
            ],
            "note": self.note,
        }
