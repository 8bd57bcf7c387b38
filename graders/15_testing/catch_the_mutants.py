"""Write cases that tell a working guard from each of its mutants."""

from functools import partial

from hookschool.grading import mutants

mutant = partial(mutants.Mutant, "installs.py")
SPELLING = "breaks rule 2: it lets an install through when `pip` is written another way"
CHAIN = "breaks rule 3: it lets an install through after `&&`, or after `;`"

MUTANTS = [
    mutant(
        "breaks rule 1: it blocks, but the model never hears the reason", ", file=sys.stderr", ""
    ),
    mutant(SPELLING, '["pip3", "install"]', '["pip", "install"]'),
    mutant(SPELLING, "words = words[2:]", "words = words[1:]"),
    mutant(CHAIN, '"&&", ', ""),
    mutant(CHAIN, '";", ', ""),
    mutant(
        "breaks rule 4: it lets an install with `-r` run, and does not ask",
        'return "ask" if',
        "return None if",
    ),
    mutant(
        "breaks rule 5: with both kinds of install on a line, it only asks",
        'if "block" in decisions:',
        'if "block" in decisions and "ask" not in decisions:',
    ),
    mutant(
        "breaks rule 6: it blocks pip commands that install nothing",
        'words[:2] not in (["pip", "install"], ["pip3", "install"])',
        'words[:1] not in (["pip"], ["pip3"])',
    ),
    mutant(
        "breaks rule 7: it blocks any command whose text holds `pip install`",
        "        return None\n",
        '        text = " ".join(words).replace("pip3", "pip")\n'
        '        return "block" if "pip install" in text else None\n',
    ),
]

exercise = mutants.exercise(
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

    The check has mutants of the guard: copies that you do not see, each of which breaks one rule.
    Write cases that all pass on the guard, and of which at least one fails on each mutant.
    """,
    hints=[
        "Go down the rules, and write a case for each. Where a rule names two things, a mutant can "
        "break either one, so each needs a case of its own.",
        "A guard can be wrong by blocking too much. For rules 6 and 7, expect `allow` for a "
        "command that comes as close to an install as it can.",
        "`expect` sees only what became of the call. Rule 1 also promises that the model hears "
        "something, and `told` checks that.",
    ],
    keys=mutants.GUARD_KEYS,
    most_cases=30,
    mutants={"on each mutant, a case fails": MUTANTS},
)
