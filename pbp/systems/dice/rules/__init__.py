"""The rules of plain dice: rolls, calls and saved rolls."""
