"""Makes the packages that users install. docs/internals/packaging.md explains how they are made portable."""
