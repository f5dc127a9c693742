"""Two-layer certificates for the maximum."""

import os
from typing import Any

from tcheck.common.clock import Clock, OutOfTime
from tcheck.common.files import name_of, read_json
from tcheck.deciding import verdict_on_certificate
from tcheck.reading.certificate_file import read_certificate
from tcheck.records import OUT_OF_TIME
from tcheck.results import CertificateVerdict


def certificate(source: Any, *, timeout: float | None = None) -> CertificateVerdict:
    """Check a certificate, given as the path of its JSON file or as the same data in a dict."""
    return check_certificate(source, Clock(timeout))


def check_certificate(source: Any, clock: Clock) -> CertificateVerdict:
    try:
        if isinstance(source, str | os.PathLike):
            n, pairs = read_certificate(read_json(source, clock.tick), name_of(source), clock.tick)
        else:
            n, pairs = read_certificate(source, "the data", clock.tick)
    except OutOfTime:
        return CertificateVerdict.of(OUT_OF_TIME)
    return CertificateVerdict.of(verdict_on_certificate(n, pairs, clock))
