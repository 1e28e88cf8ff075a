"""How a CUDA C program is to be built: compilers' flags, and the objects and executables that remember them."""
