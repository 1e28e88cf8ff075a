"""`nvcc`, and the host compilers that go with it, as the toolkit offers them."""
