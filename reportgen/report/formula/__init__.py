"""Live figures as expression trees, which evaluate in Python and which `excel/` spells as formulas."""
