"""The team's rules, which several hooks share."""


def objection(command):
    """Why this command may not run, or None if it may."""
    if "customers.csv" in command:
        return "customers.csv holds personal data. Work with made-up rows instead."
    return None
