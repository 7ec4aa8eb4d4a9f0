"""Generates the parts of docs/reference that follow from declarations."""
