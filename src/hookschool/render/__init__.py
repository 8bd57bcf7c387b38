"""Reports and timelines as text and HTML. Whatever a learner wrote stays text in both."""
