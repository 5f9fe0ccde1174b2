"""Each game's own rolls, as data: see docs/recipes.md. Ledgers replay by these rules."""
