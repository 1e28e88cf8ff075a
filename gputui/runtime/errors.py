"""Failures that a real CUDA call would report too."""

from gputui.executor.faults import Fault
from gputui.problem import Problem, Refusal


class CudaError(Refusal):
    """`name` is the runtime API's, such as `cudaErrorInvalidValue`. Each front end reports it in its own way."""

    def __init__(self, name: str, problem: Problem) -> None:
        super().__init__(problem)
        self.name = name


class KernelFault(CudaError):
    """A GPU reports it at a later call, and so must the front end."""

    def __init__(self, fault: Fault, problem: Problem) -> None:
        super().__init__(fault.error, problem)
        self.fault = fault
