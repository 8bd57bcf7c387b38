"""What graders on one topic share. `hookschool.grading` exports it all."""
