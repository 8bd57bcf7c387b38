"""For a course's author: begin a course, prove it and store its notebooks' outputs."""

from hookschool.authoring.exercises import exercise_proofs, family_proofs, layout_proof
from hookschool.authoring.figures.lessons import draw_figures, figure_proofs
from hookschool.authoring.new import new_course
from hookschool.authoring.notebooks import notebook_proofs, storing_proof
from hookschool.authoring.plan import plan
from hookschool.authoring.proof import Proof, Result, prove

__all__ = [
    "Proof",
    "Result",
    "draw_figures",
    "exercise_proofs",
    "family_proofs",
    "figure_proofs",
    "layout_proof",
    "new_course",
    "notebook_proofs",
    "plan",
    "prove",
    "storing_proof",
]
