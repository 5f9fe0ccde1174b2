"""Reading typed dice into expressions, rolling them, and working out their odds."""
