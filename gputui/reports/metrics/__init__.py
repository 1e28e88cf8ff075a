"""Every metric, by the name that its tool gives it. To add one, add a row in `nvprof.py` or `nsight.py`."""

from gputui.reports.metrics.metric import Metric, Subject
from gputui.reports.metrics.nsight import NSIGHT
from gputui.reports.metrics.nvprof import EVENTS, METRICS

__all__ = ["EVENTS", "METRICS", "NSIGHT", "Metric", "Subject"]
