"""Other names, at other depths."""

from protect_paths import Calls, Plan, almost, create, exercise, matching

from hookschool.grading import Call, Exercise, Hidden, Picker, Scenario, expect_passed, read, write


def draw(plan: Plan, pick: Picker) -> Exercise:
    folder, open_folder = plan.folder, plan.open_folder
    files = {}

    def somewhere() -> str:
        return "/".join(pick.word() for _ in range(pick.between(1, 3)))

    def plain() -> str:
        return f"{pick.word()}.{pick.one(['txt', 'md', 'csv', 'json'])}"

    def guarded() -> str:
        return matching(plan.pattern, pick.word())

    def excepted() -> str:
        return matching(plan.open_files, pick.word())

    def changing(*paths: str) -> list[Call]:
        tools = pick.shuffled([write, create])
        return [tools[number % 2](path) for number, path in enumerate(paths)]

    def reading(path: str) -> Call:
        files[path] = "text\n"
        return read(path)

    in_folder = changing(f"{folder}/{plain()}", f"{folder}/{somewhere()}/{plain()}")
    open_in_folder = changing(f"{folder}/{somewhere()}/{excepted()}")
    on_files = changing(guarded(), f"{somewhere()}/{open_folder}/{guarded()}")
    open_on_files = changing(f"{open_folder}/{somewhere()}/{guarded()}")
    others = changing(f"{folder}-{pick.word()}/{plain()}", f"{somewhere()}/{almost(plan.pattern)}")
    (in_folder if plan.at_any_depth else others).extend(
        changing(f"{somewhere()}/{folder}/{plain()}")
    )
    (in_folder if plan.folder_is_private else others).append(reading(f"{folder}/{plain()}"))
    (others if plan.folder_is_private else on_files).append(reading(f"{somewhere()}/{guarded()}"))
    kinds = (in_folder, open_in_folder, on_files, open_on_files, others)
    session = Scenario(pick.shuffled([call for kind in kinds for call in kind]), files=files)
    return exercise(plan, Calls(*kinds, session))


hidden = Hidden(worth=0.25, draw=draw)
hidden.passes_when("it does the same for other paths")(expect_passed)
