"""What people read: grades.csv, the class page and the feedback pages."""
