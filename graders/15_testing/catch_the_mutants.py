"""Write cases that tell a working guard from each of its broken twins."""

from functools import partial

from hookschool.grading import twins

twin = partial(twins.Twin, "installs.py")
SPELLING = "breaks rule 2: it misses one way to write `pip`"
CHAIN = "breaks rule 3: it misses an install in one kind of chain"

TWINS = [
    twin("breaks rule 1: it does only half of what that says", ", file=sys.stderr", ""),
    twin(SPELLING, '["pip3", "install"]', '["pip", "install"]'),
    twin(SPELLING, "words = words[2:]", "words = words[1:]"),
    twin(CHAIN, '"&&", ', ""),
    twin(CHAIN, '";", ', ""),
    twin("breaks rule 4: the user is never asked", 'return "ask" if', "return None if"),
    twin(
        "breaks rule 5: the milder decision wins",
        'if "block" in decisions:',
        'if "block" in decisions and "ask" not in decisions:',
    ),
    twin(
        "breaks rule 6: it objects to more of pip than it should",
        'words[:2] not in (["pip", "install"], ["pip3", "install"])',
        'words[:1] not in (["pip"], ["pip3"])',
    ),
    twin(
        "breaks rule 7: it searches the text of a command",
        "        return None\n",
        '        searched = " ".join(words)\n'
        '        return "block" if "pip" in searched and " install" in searched else None\n',
    ),
]

exercise = twins.exercise(
    title="Catch the mutants",
    task="""
    `catch_the_mutants` has a guard on Bash that works. These are its rules.

    1. `pip install PACKAGE` is blocked, with a reason for the model that names `requirements.txt`.
    2. `pip3` and `python3 -m pip` count as `pip`.
    3. An install is also found after `&&` and after `;`.
    4. An install that has `-r FILE` is put to the user instead.
    5. A line with two installs, one with `-r` and one without, is blocked.
    6. Other pip commands are allowed.
    7. So is a command that only has the words `pip install` among its arguments.

    The check has broken twins of the guard, which you do not see. Each breaks one rule. Write
    cases that all pass on the guard, and of which at least one fails on each twin.
    """,
    hints=[
        "Go down the rules, and write a case for each. Where a rule names two things, a twin can "
        "break either one, so each needs a case of its own.",
        "A guard can be wrong by blocking too much. For rules 6 and 7, expect `allow` for a "
        "command that comes as close to an install as it can.",
        "`expect` sees only what became of the call. Rule 1 also promises that the model hears "
        "something, and `told` checks that.",
    ],
    keys=twins.GUARD_KEYS,
    most_cases=30,
    twins={"on each broken twin, a case fails": TWINS},
)
