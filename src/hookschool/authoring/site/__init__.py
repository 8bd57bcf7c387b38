"""A course as a static website. Only `course site` imports this, since Sphinx is slow to load."""

from hookschool.authoring.site.building import build_site

__all__ = ["build_site"]
