"""The results for one case, and the sections of its workings. `report/compose.py` lists those, after the opinion."""
