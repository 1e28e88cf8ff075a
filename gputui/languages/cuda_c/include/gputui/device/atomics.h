// Atomics and fences. A _block form is atomic only among the threads of one block, and the checker holds it to that.
#pragma once

// `operation` is LLVM's name for what `result` does.
#define GPUTUI_IN_SCOPES(Value, name, operation, parameters, result, ...)                                      \
    namespace __gputui { __device__ Value name parameters __asm__("gputui.block_atomic." #operation "." #Value); } \
    GPUTUI_REPLACEABLE GPUTUI_DEVICE Value name parameters { return result; }                                  \
    GPUTUI_REPLACEABLE GPUTUI_DEVICE Value name##_system parameters { return result; }                         \
    GPUTUI_REPLACEABLE GPUTUI_DEVICE Value name##_block parameters { return __gputui::name(address, __VA_ARGS__); }
#define GPUTUI_UPDATE(Value, name, operation, result) GPUTUI_IN_SCOPES(Value, name, operation, (Value* address, Value value), result, value)
#define GPUTUI_ATOMIC(Value, name, operation, builtin) GPUTUI_UPDATE(Value, name, operation, __atomic_##builtin(address, value, __ATOMIC_RELAXED))
#define GPUTUI_CAS(Value)                                                                     \
    GPUTUI_IN_SCOPES(Value, atomicCAS, cas, (Value* address, Value expected, Value value),    \
                     __sync_val_compare_and_swap(address, expected, value), expected, value)
#define GPUTUI_SIGNED_ATOMICS(Value, u)                                                                      \
    GPUTUI_ATOMIC(Value, atomicMin, u##min, fetch_min) GPUTUI_ATOMIC(Value, atomicMax, u##max, fetch_max)    \
    GPUTUI_ATOMIC(Value, atomicAnd, and, fetch_and) GPUTUI_ATOMIC(Value, atomicOr, or, fetch_or) GPUTUI_ATOMIC(Value, atomicXor, xor, fetch_xor)
#define GPUTUI_ATOMICS(Value, u)                                                              \
    GPUTUI_SIGNED_ATOMICS(Value, u) GPUTUI_ATOMIC(Value, atomicAdd, add, fetch_add)           \
    GPUTUI_ATOMIC(Value, atomicExch, xchg, exchange_n) GPUTUI_CAS(Value)

GPUTUI_ATOMICS(int, )
GPUTUI_ATOMICS(unsigned, u)
GPUTUI_ATOMICS(unsigned long long, u)
GPUTUI_SIGNED_ATOMICS(long long, )
GPUTUI_ATOMIC(int, atomicSub, sub, fetch_sub)
GPUTUI_ATOMIC(unsigned, atomicSub, sub, fetch_sub)
GPUTUI_ATOMIC(float, atomicAdd, fadd, fetch_add)
GPUTUI_ATOMIC(double, atomicAdd, fadd, fetch_add)
GPUTUI_CAS(unsigned short)
GPUTUI_UPDATE(unsigned, atomicInc, uinc_wrap, __nvvm_atom_inc_gen_ui(address, value))
GPUTUI_UPDATE(unsigned, atomicDec, udec_wrap, __nvvm_atom_dec_gen_ui(address, value))
GPUTUI_UPDATE(float, atomicExch, xchg, __int_as_float(::atomicExch((int*)address, __float_as_int(value))))

GPUTUI_DEVICE void __threadfence_block() { __nvvm_membar_cta(); }
GPUTUI_DEVICE void __threadfence() { __nvvm_membar_gl(); }
GPUTUI_DEVICE void __threadfence_system() { __nvvm_membar_sys(); }
