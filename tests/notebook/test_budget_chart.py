"""The budget chart of lesson 5."""

from hookschool.notebook.budget import budget_chart


def test_each_slider_makes_a_new_run_and_the_first_cap_reached_ends_it():
    shown = budget_chart(max_budget_usd=0.4)
    turns, budget, _, picture = shown.widget.children
    assert "The budget ended the run after turn 6" in shown.text
    assert "$0.540, which is $0.140 over" in shown.text
    assert "   6   48,000   $0.150   $0.540" in shown.text  # priced by one run, capped by another
    assert picture.value == shown.html

    turns.value = 3
    assert "The turn cap ended the run after turn 3" in picture.value
    assert "over the budget" not in picture.value

    budget.value = 0.05
    assert "The budget ended the run after turn 2" in picture.value
    assert picture.value.partition("The run ends here.")[2].count("<tr") == 10


def test_zero_sets_no_cap():
    shown = budget_chart(0, 0)
    assert "No cap was reached, and the script ran out after turn 12: success" in shown.text
    assert "never sent" not in shown.text
    assert "the budget" not in shown.html
