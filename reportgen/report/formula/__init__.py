"""Live figures as expression trees, which evaluate in Python and which the Excel renderer spells as formulas."""
