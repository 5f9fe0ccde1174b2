"""What the pages show and offer of plain dice."""
