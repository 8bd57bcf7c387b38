"""A lesson's figure: boxes and arrows in `figure.toml`, drawn as `figure.svg` for its notebook."""
