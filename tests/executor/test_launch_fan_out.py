import pytest

DOUBLING = """
__global__ void spawn(int depth) { spawn<<<1, 2>>>(depth + 1); }
int main() { spawn<<<1, 1>>>(0); return cudaDeviceSynchronize(); }
"""


@pytest.mark.slow
def test_launches_that_double_without_end_are_refused_at_their_line(gputui, write_program):
    done = gputui("run", write_program(DOUBLING, "spawn.cu"))
    assert done.returncode and "spawn.cu:1: error: One launch has led to more than 50,000 others" in done.stderr
