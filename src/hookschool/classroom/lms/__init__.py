"""The files that Canvas and Moodle export, and take back filled in."""
