"""Barriers of a block, those in shared memory, and the ends of a thread."""

from gputui.languages.cuda_c.ptx.body import CONVERGENT, Body, instruction, word
from gputui.languages.cuda_c.ptx.memory import ARRIVAL, change_barrier
from gputui.languages.cuda_c.ptx.syntax import Lacking, Statement


@instruction("bar barrier")
def _barrier(b: Body, s: Statement) -> None:
    if s.has("cluster") or (s.has("red") and len(s.operands) > 3):
        raise Lacking
    if s.has("warp"):
        b.call("llvm.nvvm.bar.warp.sync", "void", b.read(s.operands[0], "b32"))
    elif s.has("red"):
        name, type_ = (
            f"llvm.nvvm.barrier.cta.red.{s.has('popc', 'and', 'or')}.aligned.all",
            "i32" if s.has("popc") else "i1",
        )
        b.write(s.operands[0], b.call(name, type_, word(0), b.read(s.operands[-1], "pred")))
    elif len(s.operands) == 1:
        b.call("llvm.nvvm.barrier.cta.sync.aligned.all", "void", word(0))
    else:
        given = [*(b.read(each, "b32") for each in s.operands), word(int(not s.has("arrive")))]
        b.call("gputui.named_barrier", "void", *given, attributes=CONVERGENT)


@instruction("mbarrier")
def _in_memory(b: Body, s: Statement) -> None:
    action, has_result = s.modifiers[0], not s.operands[0].startswith("[")
    where, *given = s.operands[has_result:]
    barrier = b.address(where, bool(s.has("shared")))
    amount = b.read(given[0], "b32") if given else word(1)
    if action == "init":
        for offset in (0, 4):
            b.do(f"store volatile {b.op('mul', amount, ARRIVAL)}, {b.at(barrier, offset)}, align 4")
    elif action in ("test_wait", "try_wait"):
        phase = b.let("i32", f"load volatile i32, {b.at(barrier, 4)}, align 4")
        b.write(s.operands[0], b.op("icmp ne", b.op("and", b.op("xor", phase, amount), 1), 0))
    elif action in ("arrive", "arrive_drop"):
        change = b.op("sub", amount, ARRIVAL) if s.has("expect_tx") else b.op("mul", amount, -ARRIVAL)
        if action == "arrive_drop":
            b.let("i32", f"atomicrmw add {b.at(barrier, 4)}, {b.op('and', change, -ARRIVAL)} monotonic")
        b.write(s.operands[0] if has_result else "_", change_barrier(b, barrier, change))
    elif action in ("expect_tx", "complete_tx"):
        change_barrier(b, barrier, amount if action == "expect_tx" else b.op("sub", word(0), amount))
    elif action != "inval":
        raise Lacking


@instruction("nanosleep")
def _sleep(b: Body, s: Statement) -> None:
    b.call("llvm.nvvm.nanosleep", "void", b.read(s.operands[0], "u32"))


@instruction("exit trap brkpt")
def _end(b: Body, s: Statement) -> None:
    b.call("gputui.exit" if s.opcode == "exit" else "llvm.trap", "void", attributes="noreturn nounwind")
    b.do("unreachable")
    b.lines.append(f"{b.name()}:")
