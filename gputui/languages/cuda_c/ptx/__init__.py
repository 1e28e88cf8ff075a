"""Inline PTX. Each `asm` statement in a module of LLVM IR becomes a call of a function that does the same.

To add an instruction, write a function marked `@instruction` in the module for its topic.
"""

from gputui.languages.cuda_c.ptx.inlining import without_ptx

__all__ = ["without_ptx"]
