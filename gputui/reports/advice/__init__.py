"""What holds a program back, and what to try. docs/advice.md lists the rules."""

from gputui.reports.advice.report import advice_lines, advise
from gputui.reports.advice.value import Advice

__all__ = ["Advice", "advice_lines", "advise"]
