"""What clang is told."""

import re
from pathlib import Path

from gputui.builds.stored import Unit
from gputui.languages.cuda_c.toolchain import cccl, targets, zig
from gputui.languages.cuda_c.toolchain.sources import includes

FRONT_END = Path(__file__).parents[1]
INCLUDE = FRONT_END / "include"
MASTER_HEADER = INCLUDE / "cuda_runtime.h"

EVERYWHERE = """--no-default-config -nostdinc -fno-color-diagnostics -fno-caret-diagnostics -fno-show-column
    -ferror-limit=12 -fno-strict-aliasing -fno-crash-diagnostics -fsigned-char"""
# Some of clang's warnings are errors by default: narrowing in braces, `register`, `throw(T)`. nvcc lets them pass.
WARNINGS = """-Wno-everything -Wdeprecated-declarations -Wreturn-type -Wuninitialized -Wno-sometimes-uninitialized
    -Wno-uninitialized-const-pointer -Wno-uninitialized-const-reference -Warray-bounds -Wformat-insufficient-args
    -Wdivision-by-zero -Werror=unicode-whitespace -Werror=unicode-zero-width -Werror=unicode-homoglyph"""
CPLUSPLUS = """-std=gnu++17 -nostdinc++ -fno-strict-return -D_LIBCPP_DISABLE_DEPRECATION_WARNINGS
    -D_LIBCPP_ENABLE_CXX17_REMOVED_RANDOM_SHUFFLE -D_LIBCPP_ENABLE_CXX17_REMOVED_AUTO_PTR
    -D_LIBCPP_ENABLE_CXX17_REMOVED_BINDERS -D_LIBCPP_ENABLE_CXX17_REMOVED_UNARY_BINARY_FUNCTION"""
CUDA = """-x cuda -nocudainc -nocudalib --cuda-path=nowhere --cuda-gpu-arch=sm_90 --cuda-feature=+ptx80
    -cuid=program -Xclang -target-sdk-version=12.0"""
# Overflow wraps and endless loops stay, as students see with nvcc's default -O0; gcc does not fuse a*b+c on x86-64.
HOST = """-S -fverbose-asm -fPIC -O1 -gline-tables-only -gdwarf-4 -fwrapv -fno-finite-loops -ffp-contract=off
    -fno-stack-protector -fno-delete-null-pointer-checks -fno-omit-frame-pointer"""
DEVICE = "--cuda-device-only -S -emit-llvm -U__CUDA_ARCH__"
RELEASE = "-O3 -Xclang -disable-llvm-passes -gline-tables-only"
DEBUG = "-g -O0 -Xclang -disable-O0-optnone -fno-discard-value-names"
PRINTS_LONG_DOUBLE = re.compile(r"%[-+#\d.*]*L[aefgAEFG]")
LIBRARY_ROUTINE = re.compile(r"undeclared identifier '((cublas|cufft|curand)[A-Z]\w*(?<!_t))'")
STEERS_HEADERS = re.compile(r"_|NDEBUG\b|CUDA_|NOMINMAX")
"""Such macros come before our headers. The rest come after, so that `-D N=4` cannot break a parameter named N."""


def second_try(log: str) -> list[str]:
    """Flags that would mend a failed compile: for launches in device code, and for library routines that we lack."""
    flags = ["-fgpu-rdc", "--no-offload-new-driver"] if "requires relocatable device code" in log else []
    lacking = sorted(set(LIBRARY_ROUTINE.findall(log)))
    return flags + [f"-D{name}(...)=GPUTUI_LACKING({library}, {name})" for name, library in lacking]


def plain(unit: Unit, target: str) -> list[str]:
    """For a file of host code. Like `host_side`, it gives assembly."""
    return [*_common(unit.language, target), "-x", unit.language, *HOST.split(), *_users(unit, target, "host")]


def ours(language: str, target: str) -> list[str]:
    return [*_common(language, target), "-x", language, "-c", "-O2", "-fPIC", "-fno-stack-protector"]


def assembler(target: str) -> list[str]:
    return ["clang", "--no-default-config", *targets.system_flags(target)[:2], "-c", "-gdwarf-4", "-g0"]


def host_side(unit: Unit, target: str, compute_capability: tuple[int, int], name_file: Path) -> list[str]:
    # clang registers kernels with a GPU binary that it embeds, and ours holds only the unit's name.
    binary = ["-Xclang", "-fcuda-include-gpubinary", "-Xclang", str(name_file)]
    flags = f"{CUDA} --cuda-host-only {HOST}"
    users = _users(unit, target, "host", compute_capability if uses_cccl(unit) else None)
    return [*_common("c++", target), *flags.split(), *binary, *users]


def device_side(unit: Unit, target: str, compute_capability: tuple[int, int], unoptimised: bool) -> list[str]:
    options = unit.options
    flags = f"{CUDA} {DEVICE} -D__CUDA_ARCH__={options.architecture_for(compute_capability)}0 "
    flags += DEBUG if unoptimised or options.device_debug else RELEASE
    flags += " -freciprocal-math -fapprox-func -D__USE_FAST_MATH__" * options.fast_math
    flags += " -ffp-contract=off" * (not options.fuses_multiply_adds)
    # Windows lays out bit-fields in its own way, and a kernel must see a struct as the host does.
    windows = ["-mms-bitfields", *_renamed_intrinsics()] if "windows" in target else []
    return [*_common("c++", target), *flags.split(), *windows, *_users(unit, target, "device", compute_capability)]


def late_defines(unit: Unit) -> str:
    """The text of a header."""
    late = (define.partition("=") for define in unit.options.defines if not STEERS_HEADERS.match(define))
    lines = [f"#define {name} {value if equals else 1}\n" for name, equals, value in late]
    return "".join([*lines, *(f"#undef {name}\n" for name in unit.options.undefines)])


def uses_cccl(unit: Unit) -> bool:
    return includes(unit, cccl.HEADERS)


def architectures(unit: Unit, compute_capability: tuple[int, int] | None) -> list[int]:
    """CUB tunes its kernels on the host, so there too it must know the device's code. Other host code need not."""
    picked = [unit.options.architecture_for(compute_capability)] if compute_capability else []
    return sorted({*unit.options.architectures, *picked}) or [90]


def _users(unit: Unit, target: str, side: str, compute_capability: tuple[int, int] | None = None) -> list[str]:
    """What follows from the unit and its options."""
    options = unit.options
    flags = [f"-D{define}" for define in options.defines if STEERS_HEADERS.match(define)]
    flags += [f"-U{name}" for name in options.undefines if STEERS_HEADERS.match(name)]
    if "windows" in target and any(map(PRINTS_LONG_DOUBLE.search, unit.files.values())):
        flags.append("-D__USE_MINGW_ANSI_STDIO=1")  # Microsoft's printf knows no 80-bit number, and MinGW's does.
    if re.fullmatch(r"(c|gnu)\d\w" if unit.language == "c" else r"(c|gnu)\+\+2\w", options.standard):
        flags.append(f"-std={options.standard.replace('c', 'gnu', options.standard.startswith('c'))}")
    if uses_cccl(unit):
        flags += cccl.flags()
    if side == "host":
        flags += [*options.host_flags, *["-fopenmp"] * options.openmp]
    elif options.openmp:
        flags.append("-D_OPENMP=202011")
    if unit.language == "cuda":
        listed = ",".join(f"{each}0" for each in architectures(unit, compute_capability))
        flags += ["-D__NVCC__"] * (not uses_cccl(unit))  # NVIDIA's headers must see that this is clang.
        flags += [
            f"-D__CUDA_ARCH_LIST__={listed}",
            *["-D__CUDACC_RDC__"] * options.relocatable,
            "-include",
            str(MASTER_HEADER),
        ]
    elif unit.language == "c++" and "linux" not in target:
        flags += ["-include", str(INCLUDE / "gputui" / "linux_names.h")]
    return flags


def _renamed_intrinsics() -> list[str]:
    """<windows.h> defines functions that clang, on the device side alone, takes for its own built-ins."""
    header = zig.executable().with_name("lib") / "libc/include/any-windows-any/psdk_inc/intrin-impl.h"
    names = re.findall(r"(?m)^#if __INTRINSIC_PROLOG\((\w+)\)", header.read_text(encoding="utf-8"))
    return [f"-D{name}=x{name}" for name in dict.fromkeys(names)]


def _common(language: str, target: str) -> list[str]:
    dialect = "-std=gnu17 -fcommon -Wno-implicit-function-declaration" if language == "c" else CPLUSPLUS
    stand_ins = (INCLUDE / "compat" / name for name in (["all"] if "windows" in target else ["all", "windows"]))
    folders = ["-isystem", str(INCLUDE), *(word for folder in stand_ins for word in ("-idirafter", str(folder)))]
    return ["clang", *f"{EVERYWHERE} {WARNINGS} {dialect}".split(), *folders, *targets.system_flags(target)]
