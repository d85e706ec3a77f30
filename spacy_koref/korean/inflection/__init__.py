"""The forms that words take."""

from .particles import attach_particle

__all__ = ["attach_particle"]
