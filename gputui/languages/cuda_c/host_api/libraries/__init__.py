"""cuBLAS, cuFFT and cuRAND's host API. NumPy computes each routine, and device/routines.py estimates its time.

To add a routine, declare it in its library's header, and write a function of that name here.
"""
