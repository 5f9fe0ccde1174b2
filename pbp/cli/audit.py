"""Auditing a ledger file from the command line."""

import io
import sys
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from contextlib import suppress
from operator import attrgetter
from pathlib import Path

import click
from w3lib.encoding import read_bom

from pbp.check.proofs import find_proofs
from pbp.cli.verify import key_option
from pbp.markup.decoding import TooMuch, text_of
from pbp.markup.parsing import visible
from pbp.receipts.audit import Audit, Fault, read_ledger
from pbp.receipts.signing import MAX_RECEIPT, Damaged, Receipt
from pbp.receipts.trusted_keys import Pin
from pbp.systems import rules_for
from pbp.table.audit import Findings, audit_ledger

_FILE = click.Path(exists=True, dir_okay=False, path_type=Path)
_LONG = 1 << 20
# The exit status when nothing is wrong, but not all could be checked.
_NEWER = 3


@click.command()
@click.argument("file", type=_FILE)
@click.argument("others", type=_FILE, nargs=-1)
@key_option
def audit(file: Path, others: tuple[Path, ...], pins: tuple[Pin, ...]) -> None:
    """Check a ledger file whole. OTHERS, a second copy or saved posts, are searched for forks."""
    try:
        rivals = [receipt for other in others for receipt in _receipts_in(other)]
        findings = _audited(file, pins, rivals)
    except TooMuch as error:
        raise click.UsageError(str(error)) from None
    except Fault as fault:
        click.echo(fault)
        sys.exit(1)
    click.echo("\n".join(_report(findings, pinned=bool(pins))))
    sys.exit(1 if findings.forks else _NEWER if findings.newer else 0)


def _audited(file: Path, pins: tuple[Pin, ...], rivals: list[Receipt]) -> Findings:
    """Audit a file. For a long one, a second process checks the signatures during the replay."""
    ledger = read_ledger(_lines(file, progress=True))
    if file.stat().st_size < _LONG:
        return audit_ledger(ledger, Audit(pins), rules_for, rivals)
    with ProcessPoolExecutor(1) as other:
        signatures = other.submit(_first_fault, file, pins)
        try:
            findings = audit_ledger(ledger, Audit(pins, lambda *_: True), rules_for, rivals)
        except Fault as fault:
            raise min(signatures.result() or fault, fault, key=attrgetter("serial")) from None
        if forgery := signatures.result():
            raise forgery
    return findings


def _first_fault(file: Path, pins: tuple[Pin, ...]) -> Fault | None:
    checked = Audit(pins)
    try:
        for receipt in read_ledger(_lines(file)):
            checked.take(receipt)
    except Fault as fault:
        return fault
    return None


def _lines(file: Path, *, progress: bool = False) -> Iterator[str]:
    size = file.stat().st_size
    bar = click.progressbar(
        length=size,
        file=sys.stderr,
        hidden=size < _LONG or not progress,
        update_min_steps=_LONG // 8,
    )
    with file.open("rb") as raw, bar:
        encoding, mark = read_bom(raw.peek(4))
        raw.read(len(mark or b""))
        text = io.TextIOWrapper(raw, encoding or "utf-8", errors="replace")
        while line := text.readline(2 * MAX_RECEIPT):
            bar.update(len(line))
            yield line


def _receipts_in(file: Path) -> list[Receipt]:
    with suppress(Fault):
        return list(read_ledger(_lines(file)))
    receipts = []
    for proof in find_proofs(visible(text_of(file.read_bytes()))):
        with suppress(Damaged):
            receipts.append(Receipt.from_text(proof.receipt))
    return receipts


def _report(findings: Findings, *, pinned: bool) -> Iterator[str]:
    ledger = findings.audit
    if findings.forks:
        first = findings.forks[0]
        restores = [serial for serial in ledger.restores if serial <= first]
        record = (
            f"A restore is on record at {restores[-1]}."
            if restores
            else "No restore is on record in this ledger."
        )
        yield f"Fork at entry {first}: the host signed two different entries. {record}"
    elif findings.newer:
        yield f"The signatures, chain and chance of all {ledger.count} entries hold."
    else:
        yield f"All {ledger.count} entries of game {ledger.thread.hex()} hold."
    if findings.newer:
        yield str(findings.newer)
    elif findings.replay is None:
        yield "This ledger does not record its actions, so the rules were not replayed."
    if not pinned:
        yield f"No key was named, so this shows only that it is whole under key {ledger.key.hex()}."
    if findings.beyond:
        yield f"The other files have later entries, up to {findings.beyond[-1]}."
    if ledger.unshown:
        yield f"Hidden rolls that were not shown: {', '.join(map(str, ledger.unshown))}."
