"""Nested mention detection."""
