"""Longer commands for the guards, and other files for the hooks that follow a tool."""

from dataclasses import replace

from layer_puzzle import Hook, Plan, exercise

from hookschool.grading import Exercise, Hidden, Picker, bash, expect_passed, read, write


def draw(plan: Plan, pick: Picker) -> Exercise:
    to_read, to_write = f"{pick.word()}.md", f"{pick.word()}.md"

    def with_other_call(hook: Hook) -> Hook:
        if hook.reason:
            return hook._replace(call=bash(f"{hook.call.input['command']} && echo {pick.word()}"))
        return hook._replace(call=read(to_read) if hook.call.tool == "Read" else write(to_write))

    return exercise(replace(plan, hooks=list(map(with_other_call, plan.hooks))), to_read, to_write)


hidden = Hidden(worth=0.25, draw=draw)
hidden.passes_when("the hooks do the same for other calls")(expect_passed)
