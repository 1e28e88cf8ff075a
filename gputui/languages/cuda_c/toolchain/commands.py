"""What clang is told."""

import re
from pathlib import Path

from gputui.languages.cuda_c.toolchain import targets, zig
from gputui.runtime.settings import Settings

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
STEERS_HEADERS = re.compile(r"_|NDEBUG\b|CUDA_")
"""Such macros come before our headers. The rest come after, so that `-D N=4` cannot break a parameter named N."""


def plain(language: str, target: str) -> list[str]:
    """For a file of host code, in `c` or `c++`. Like `host_side`, it gives assembly."""
    return [*_common(language, target), "-x", language, *HOST.split()]


def ours(language: str, target: str) -> list[str]:
    return [*_common(language, target), "-x", language, "-c", "-O2", "-fPIC", "-fno-stack-protector"]


def assembler(target: str) -> list[str]:
    return ["clang", "--no-default-config", *targets.system_flags(target)[:2], "-c", "-gdwarf-4", "-g0"]


def host_side(target: str) -> list[str]:
    # clang registers kernels only if it has a GPU binary to embed. Any file will do.
    binary = ["-Xclang", "-fcuda-include-gpubinary", "-Xclang", str(FRONT_END / "toolchain" / "__init__.py")]
    return [*_common("c++", target), *CUDA.split(), "--cuda-host-only", *HOST.split(), *binary]


def device_side(target: str, settings: Settings) -> list[str]:
    major, minor = settings.device.compute_capability
    flags = f"{CUDA} {DEVICE} -D__CUDA_ARCH__={major}{minor}0 {DEBUG if settings.unoptimised else RELEASE}"
    # Windows lays out bit-fields in its own way, and a kernel must see a struct as the host does.
    windows = ["-mms-bitfields", *_renamed_intrinsics()] if "windows" in target else []
    return [*_common("c++", target), *flags.split(), *windows]


def early_defines(defines: tuple[str, ...]) -> list[str]:
    return [f"-D{define}" for define in defines if STEERS_HEADERS.match(define)]


def late_defines(defines: tuple[str, ...]) -> str:
    """The text of a header."""
    late = (define.partition("=") for define in defines if not STEERS_HEADERS.match(define))
    return "".join(f"#define {name} {value if equals else 1}\n" for name, equals, value in late)


def _renamed_intrinsics() -> list[str]:
    """<windows.h> defines functions that clang, on the device side alone, takes for its own built-ins."""
    header = zig.executable().with_name("lib") / "libc/include/any-windows-any/psdk_inc/intrin-impl.h"
    names = re.findall(r"(?m)^#if __INTRINSIC_PROLOG\((\w+)\)", header.read_text(encoding="utf-8"))
    return [f"-D{name}=x{name}" for name in dict.fromkeys(names)]


def _common(language: str, target: str) -> list[str]:
    dialect = "-std=gnu17 -fcommon" if language == "c" else CPLUSPLUS
    stand_ins = (INCLUDE / "compat" / name for name in (["all"] if "windows" in target else ["all", "windows"]))
    folders = ["-isystem", str(INCLUDE), *(word for folder in stand_ins for word in ("-idirafter", str(folder)))]
    return ["clang", *f"{EVERYWHERE} {WARNINGS} {dialect}".split(), *folders, *targets.system_flags(target)]
