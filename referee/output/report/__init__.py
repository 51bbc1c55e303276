"""The report: one page that holds a match's score, calls, plan and statistics, and opens from a disk."""

from referee.output.report.assets import POLICY
from referee.output.report.page import ServedAt, report_page, single_page
from referee.store.layout import REPORT, is_report
