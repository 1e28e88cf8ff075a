"""The tables of Nsight Compute and Nsight Systems."""
