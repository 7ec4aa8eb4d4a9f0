"""The code behind ./dev bench; docs/reference/performance.md gives the method."""
