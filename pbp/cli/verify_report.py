"""Printing a check's report in a terminal. It works from JSON, which a server may have sent."""

from collections.abc import Iterator
from itertools import groupby
from typing import Any


def report_lines(report: dict[str, Any], complete: bool) -> Iterator[str]:
    yield f"{report['headline']}."
    posts = [list(findings) for _, findings in groupby(report["findings"], key=_heading)]
    for findings in sorted(posts, key=lambda post: all(map(_is_fine, post))):
        if heading := _heading(findings[0]):
            yield heading
        for finding in findings:
            yield from _finding(finding)
    if report["missing"]:
        yield f"Not seen: {', '.join(map(str, report['missing']))}"
    for left in report.get("left_out", []):
        how = "removed" if left["removed_from"] else "not seen"
        yield _column(how, left["line"]) + (f" ({left['player']})" if left["player"] else "")
    if complete and report["ok"] and not (report["complete"] or report["missing"]):
        yield "--complete needs a draw that is shown, and --ledger or a host that has the --thread."
    if report.get("as_one_text"):
        yield "This was checked as one text, with no posts or authors told apart."
    yield from report["notes"]


def _is_genuine(finding: dict[str, Any]) -> bool:
    return bool(finding["verdict"] == "genuine")


def _is_fine(finding: dict[str, Any]) -> bool:
    return _is_genuine(finding) and not finding.get("look")


def _column(name: str, rows: str) -> str:
    return f"{name:<13}" + rows.replace("\n", f"\n{'':<13}")


def _heading(finding: dict[str, Any]) -> str:
    post, author = finding.get("post"), finding.get("author")
    words = ["Post", post, author and f"by {author}"]
    return " ".join(filter(None, words)) + ":" if post or author else ""


def _finding(finding: dict[str, Any]) -> Iterator[str]:
    words = finding["line"] or finding["posted"] or finding["code"] or ""
    yield _column(finding["verdict"], words)
    if (finding["verdict"] == "altered" or finding.get("look")) and finding["posted"]:
        yield _column("  posted as", finding["posted"])
    if _is_genuine(finding) and finding.get("shown") is False:
        yield f"{'':<13}{'Only quoted.' if finding['quoted'] else 'It is not shown.'}"
    yield from (f"{'':<13}{note}" for note in finding["notes"])
