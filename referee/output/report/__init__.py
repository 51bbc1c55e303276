"""The report: one page that holds a match's score, calls, plan and statistics, and opens from a disk."""

from referee.output.report.assets import POLICY
from referee.output.report.page import REPORT, ServedAt, is_report, report_page, single_page

__all__ = ["POLICY", "REPORT", "ServedAt", "is_report", "report_page", "single_page"]
