"""Formats a kernel's `printf` as C does."""

import ctypes
import math
import re
import struct
from collections.abc import Callable
from fractions import Fraction

CONVERSION = re.compile(rb"%([-+ #0]*)(\*|\d*)(?:\.(\*|\d*))?(hh|h|ll|l|z|j|t|L|I64)?([diuoxXeEfFgGaAcsp%])")
LONG = "i" if ctypes.sizeof(ctypes.c_long) == 4 else "q"
"""A kernel's `long` is the host's, which on Windows has 32 bits."""
INTEGER_CODES = {b"hh": "bxxx", b"h": "hxx", None: "i", b"l": LONG}
OTHER_CODES = {b"s": "Q", b"p": "Q", b"c": "Bxxx"} | {bytes([letter]): "d" for letter in b"eEfFgGaA"}
MOST_ARGUMENTS = 32
Reader = Callable[[int], bytes]
"""Gives the bytes from a device address to the end of its region, or some thousands of them."""


def code_of(length: bytes | None, letter: bytes) -> str:
    """The `struct` code of what a conversion reads."""
    code = OTHER_CODES.get(letter) or INTEGER_CODES.get(length, "q")
    return code[0].upper() + code[1:] if letter in b"uoxX" else code


def format_text(read: Reader, template: int, arguments: int) -> tuple[bytes, int]:
    """The text, and how many arguments it took. They lie in device memory, each aligned to its size."""
    data, offset, taken = read(arguments), 0, 0

    def take(code: str) -> int:
        nonlocal offset, taken
        size = struct.calcsize(f"<{code}")
        offset, taken = offset + -offset % size + size, taken + 1
        value: int = struct.unpack(f"<{code}", data[offset - size : offset].ljust(size, b"\0"))[0]
        return value

    def convert(match: re.Match[bytes]) -> bytes:
        flags, width_text, precision_text, length, letter = match.groups()
        if letter == b"%":
            return letter
        width = take("i") if width_text == b"*" else int(width_text or 0)
        precision = -1 if precision_text is None else take("i") if precision_text == b"*" else int(precision_text or 0)
        value, prefix, may_pad_with_zeros = take(code_of(length, letter)), "", False
        if letter == b"s":
            text = (read(value) if value else b"(null)").partition(b"\0")[0][: None if precision < 0 else precision]
        elif letter in b"cp":
            text = bytes([value]) if letter == b"c" else b"%#x" % value if value else b"(nil)"
        else:
            is_real = isinstance(value, float)
            prefix, digits = (_real if is_real else _integer)(value, letter.decode(), b"#" in flags, precision)
            if letter not in b"uoxX":
                prefix = (
                    "-" if math.copysign(1, value) < 0 else "+" if b"+" in flags else " " if b" " in flags else ""
                ) + prefix
            text, may_pad_with_zeros = digits.encode(), math.isfinite(value) if is_real else precision < 0
        if width < 0 or b"-" in flags:
            return (prefix.encode() + text).ljust(abs(width))
        if b"0" in flags and may_pad_with_zeros:
            return prefix.encode() + text.rjust(width - len(prefix), b"0")
        return (prefix.encode() + text).rjust(width)

    return CONVERSION.sub(convert, read(template).partition(b"\0")[0]), taken


def _integer(value: float, letter: str, alternate: bool, precision: int) -> tuple[str, str]:
    """Its prefix, without a sign, and its digits."""
    digits = format(abs(value), letter if letter in "oxX" else "d") if value or precision else ""
    digits = digits.zfill(precision)
    if alternate and letter == "o" and not digits.startswith("0"):
        return "", "0" + digits
    return f"0{letter}" if alternate and value and letter in "xX" else "", digits


def _real(value: float, letter: str, alternate: bool, precision: int) -> tuple[str, str]:
    if letter not in "aA" or not math.isfinite(value):
        letter = {"a": "f", "A": "F"}.get(letter, letter)
        return "", format(abs(value), f"{'#' if alternate else ''}.{6 if precision < 0 else precision}{letter}")
    whole, fraction, exponent = re.split("[.p]", abs(value).hex()[2:])
    if 0 <= precision < len(fraction):
        rounded = f"{round(Fraction(int(whole + fraction, 16), 16 ** (len(fraction) - precision))):0{precision + 1}x}"
        whole, fraction = rounded[0], rounded[1:]
    fraction = fraction.rstrip("0") if precision < 0 else fraction.ljust(precision, "0")
    digits = f"{whole}{'.' if fraction or alternate else ''}{fraction}p{exponent}"
    return ("0x", digits) if letter == "a" else ("0X", digits.upper())
