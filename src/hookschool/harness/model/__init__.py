"""The Messages API that stands in for the model: scripted, or led by the prompt."""
