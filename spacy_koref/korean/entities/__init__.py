"""Entities that their form decides, laid over those that a model found."""
