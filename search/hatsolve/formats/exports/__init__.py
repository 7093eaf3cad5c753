"""Writers for other programs and for print. `report/exporting.py` chooses among them."""
