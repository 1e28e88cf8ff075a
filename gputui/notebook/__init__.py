"""Notebooks through IPython: whole ones in a worker (`program.py`), and live sessions (`live.py`)."""
