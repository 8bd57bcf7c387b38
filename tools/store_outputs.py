"""Store the outputs of the built-in course's notebooks, without the rest of `course check`.

Usage: python tools/store_outputs.py [lessons/03_blocking/03_blocking.ipynb ...]
"""

import sys
from pathlib import Path

from hookschool.authoring import prove, storing_proof
from hookschool.course import START_PAGE, load_course

if __name__ == "__main__":
    course = load_course()
    notebooks = [START_PAGE, *(lesson.notebook for lesson in course.lessons)]
    names = {course.material[name]: name for name in notebooks}
    paths = [Path(argument).resolve() for argument in sys.argv[1:]] or list(names)
    if unknown := [path for path in paths if path not in names]:
        sys.exit(f"{unknown[0]} is not one of the course's notebooks.")
    results = prove([storing_proof(course, names[path]) for path in paths])
    for result in results:
        done = "Stored" if result.status == "passed" else "Did not store"
        print(f"{done} the outputs of {result.proof.subject}\n{result.detail}".rstrip())
    sys.exit(any(result.status != "passed" for result in results))
