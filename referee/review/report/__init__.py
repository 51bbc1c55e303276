"""The report: one page that holds a match's score, calls, plan and statistics, and opens from a disk."""

from referee.review.report.assets import POLICY
from referee.review.report.page import REPORT, Served, is_report, report_page, single_page

__all__ = ["POLICY", "REPORT", "Served", "is_report", "report_page", "single_page"]
