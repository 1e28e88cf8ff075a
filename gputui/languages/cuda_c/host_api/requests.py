"""What the shim tells Python on its own behalf."""

import ctypes

from gputui.languages.cuda_c.host_api.binding import Address, Size, shim_request
from gputui.languages.cuda_c.host_api.session import Session
from gputui.languages.cuda_c.toolchain import unsupported
from gputui.problem import Place, Refusal


class Exited(Exception):
    def __init__(self, status: int) -> None:
        self.status = status


@shim_request
def register_kernel(session: Session, unit: Address, stub: Address, symbol: Address) -> None:
    session.symbols.add_kernel(_text(unit), stub, _text(symbol))


@shim_request
def register_variable(session: Session, unit: Address, shadow: Address, symbol: Address, size: Size) -> None:
    session.symbols.add_variable(_text(unit), shadow, _text(symbol), size)


@shim_request
def clock_was_read(session: Session, site: Address) -> None:
    session.native.flush()
    session.runtime.note_host_clock_read(session.native.units.place(site))


@shim_request
def lacking_routine(session: Session, name: Address, file: Address, line: int) -> None:
    feature = unsupported.by_name(routine := _text(name))
    assert feature
    session.native.flush()
    raise Refusal(unsupported.refusal_of(feature, (Place(_text(file), line),), f"gputui has no {routine}."))


@shim_request
def program_ended(session: Session, status: int) -> None:
    raise Exited(status & 0xFF)


def _text(address: int) -> str:
    return ctypes.string_at(address).decode()
