"""Takes the program just past each limit of docs/reference/limits.md, under a cap on its memory."""
