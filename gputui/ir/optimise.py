"""Runs LLVM's optimiser over one kernel, tuned to leave about what NVIDIA's toolchain leaves."""

import re
from functools import cache
from math import prod

import llvmlite.binding as llvm

from gputui.ir.hints import with_aligned_vector_copies, with_global_parameters, with_hidden_divisors
from gputui.ir.text import CALL_THROUGH_POINTER

TRIPLE = "nvptx64-nvidia-cuda"
AGAINST_INLINING = re.compile(r"^(?:define|attributes) .*\b(?:noinline|optnone)\b.*$", re.MULTILINE)
MUTABLE_GLOBAL = re.compile(r"^@\S+ = (?!.*addrspace\(3\))[^\"{\[]*\bglobal\b")
ADDRESS_TAKEN = re.compile(r"\bptr (?:noundef )?@([-\w.$]++)(?!\()")
SCALAR_IN_MEMORY = re.compile(r"= alloca i64,")
"""Numba reaches a loop's counter through a pointer, which would make every turn a trip to local memory."""
UNROLLING = {
    True: "-unroll-runtime=true -scev-cheap-expansion-budget=16 -unroll-partial-threshold=200",
    False: "-unroll-runtime=false -scev-cheap-expansion-budget=4 -unroll-partial-threshold=75",
}
"""nvcc unrolls further than LLVM would. Numba's compiler does too, but saves no instructions by it."""
UNROLL_BUDGETS = (300, 1500, 8000)
"""The instructions to which a loop of known length may grow."""
UP_TO_A_BOUND = "-partial-unrolling-threshold=1 -unroll-max-upperbound"
"""For a loop that may end early. The first option only makes LLVM heed the second on this target."""
LOCAL_ARRAY = re.compile(r"= alloca ([^,]+)")
LONGEST_IN_REGISTERS = 224
AS_WRITTEN = (
    "-instcombine-code-sinking=false -phi-node-folding-threshold=0 -two-entry-phi-node-folding-threshold=0 "
    "-speculate-one-expensive-inst=false"
)
"""A stray load must stay outside its guard, and a branch must stay a branch."""
REARRANGED = (
    "-instcombine-code-sinking=true -phi-node-folding-threshold=2 -two-entry-phi-node-folding-threshold=4 "
    "-speculate-one-expensive-inst=true"
)


@cache
def _gpu_machine() -> llvm.TargetMachine:
    llvm.initialize_all_targets()
    llvm.set_option("gputui", "-replexitval=never")  # Closed forms of loops would vanish from the profile.
    llvm.set_option("gputui", "-opt-disable=transform-warning")  # nvcc says nothing of a loop that it cannot unroll.
    return llvm.Target.from_triple(TRIPLE).create_target_machine(cpu="sm_75", features="+ptx80")


def optimise(text: str, kernel: str, debug_build: bool, unroll_at_run_time: bool, keep_branches: bool = False) -> str:
    """Returns the module with `kernel` as its only root, everything inlined, and no `switch`.

    Like nvcc, it unrolls long loops too if that lets a small array live in registers.
    """
    inlined = _inlined(text, kernel, debug_build)
    if debug_build:
        return _tidied(inlined, keep_branches)
    text = str(inlined)
    best = _optimised(inlined, unroll_at_run_time, UNROLL_BUDGETS[0])
    for budget in UNROLL_BUDGETS[1:]:
        if not (arrays := _small_arrays(best)):
            break
        longer = _optimised(llvm.parse_assembly(text, llvm.create_context()), unroll_at_run_time, budget)
        best = longer if _small_arrays(longer) < arrays else best
    return best


def _small_arrays(text: str) -> int:
    lengths = (prod(map(int, re.findall(r"\[(\d+) x", shape))) for shape in LOCAL_ARRAY.findall(text))
    return sum(length <= LONGEST_IN_REGISTERS for length in lengths)


def _inlined(text: str, kernel: str, debug_build: bool) -> llvm.ModuleRef:
    machine = _gpu_machine()
    text = AGAINST_INLINING.sub(lambda line: re.sub(r"\b(noinline|optnone)\b", "nounwind", line[0]), text)
    text = with_aligned_vector_copies(text)
    if not debug_build:
        text = with_hidden_divisors(with_global_parameters(text, kernel))
    module = llvm.parse_assembly(text, llvm.create_context())
    module.triple, module.data_layout = TRIPLE, str(machine.target_data)
    # Another kernel may hand this one a pointer to a function, or an object with virtual ones.
    pointed_to = set(ADDRESS_TAKEN.findall(text)) if CALL_THROUGH_POINTER.search(text) else set()
    for function in module.functions:
        if function.name == kernel:
            function.linkage = "external"
        elif not function.is_declaration:
            function.linkage = "external" if function.name in pointed_to else "internal"
            function.add_function_attribute("alwaysinline")
    for variable in module.global_variables:
        if (
            not variable.is_declaration
            and not variable.name.startswith("llvm.")
            and MUTABLE_GLOBAL.match(str(variable))
        ):
            variable.linkage = "external"  # The host and other kernels use it too.

    _run(module, "global_dead_code_eliminate", "always_inliner", "global_dead_code_eliminate", "sroa")
    return module


def _set_options(options: str) -> None:
    """They hold for the whole process."""
    for option in options.split():
        llvm.set_option("gputui", option)


def _tidied(module: llvm.ModuleRef, keep_branches: bool) -> str:
    _set_options(AS_WRITTEN)
    _run(module, *["simplify_cfg"] * (not keep_branches), "sroa")
    if SCALAR_IN_MEMORY.search(str(module)):
        _run(module, "instruction_combine", "sroa", "simplify_cfg")
    _run(module, "lower_switch")
    return str(module)


def _optimised(module: llvm.ModuleRef, unroll_at_run_time: bool, budget: int) -> str:
    turns = LONGEST_IN_REGISTERS if budget > UNROLL_BUDGETS[0] else 0
    _set_options(f"{REARRANGED} {UNROLLING[unroll_at_run_time]} -unroll-threshold={budget} {UP_TO_A_BOUND}={turns}")
    builder = _pass_builder()
    builder.getModulePassManager().run(module, builder)
    _run(module, "lower_switch", "lcssa")  # No strength reduction: on some nested loops it aborts the process.
    return str(module)


def _pass_builder() -> llvm.PassBuilder:
    tuning = llvm.create_pipeline_tuning_options(speed_level=3)
    tuning.loop_vectorization = tuning.slp_vectorization = tuning.loop_interleaving = False
    return llvm.create_pass_builder(_gpu_machine(), tuning)


def _run(module: llvm.ModuleRef, *passes: str) -> None:
    manager = llvm.create_new_module_pass_manager()
    for name in passes:
        getattr(manager, f"add_{name}_pass")()
    manager.run(module, _pass_builder())
