"""Hidden criteria, each in a file named like its grader. No handout holds any of this folder."""
