"""Where progress is shown. Standard output is kept for results."""

from rich.console import Console

console = Console(stderr=True)
