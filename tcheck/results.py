"""What tcheck answers with: the records, each with its views."""

from dataclasses import fields
from typing import Any, Self

from tcheck import records
from tcheck.common.errors import InputError
from tcheck.common.files import Path
from tcheck.display import plain


class Shown:
    """Displays as text in a terminal, and as mathematics in a notebook."""

    @classmethod
    def of(cls, record: Any) -> Self:
        return cls(**{field.name: getattr(record, field.name) for field in fields(record)})

    def __repr__(self) -> str:
        return plain.text_of(self)

    def _repr_html_(self) -> str:
        from tcheck.display import notebook

        return notebook.html(self)

    def _repr_latex_(self) -> str:
        from tcheck.display import notebook

        return notebook.latex(self)


class Required(Shown):
    def require(self) -> None:
        """Silent if verified; otherwise an AssertionError that says why."""
        if not self:
            try:
                raise AssertionError(self._complaint())
            except AssertionError as error:
                error.__traceback__ = None  # the bare raise then leaves this frame out, in every runner
                raise

    def _complaint(self) -> str:
        return repr(self)


class Verdict(Required, records.Verdict):
    def save_proof(self, path: Path) -> None:
        """Write the claim and its proof, for `tcheck.recheck`. Raises InputError unless it is verified."""
        from tcheck.proof_files.saving import save

        save(path, [self])


class SpanVerdict(Required, records.SpanVerdict):
    pass


class CertificateVerdict(Required, records.CertificateVerdict):
    def save(self, path: Path) -> None:
        """Write the certificate as JSON. Raises InputError unless it is verified."""
        from tcheck.common.writing import write_json
        from tcheck.reading.certificate_file import certificate_data

        if not self or self.n is None:
            raise InputError(f"there is no certificate to save: the status is {self.status}")
        write_json(path, certificate_data(self.n, self._pairs))


class Result(Required, records.Result):
    pass


class Graph(Shown, records.Graph):
    pass


class Results(Required, list[Any]):
    """Results or verdicts, in the order checked. True when all are verified."""

    def __bool__(self) -> bool:
        return len(self) > 0 and all(self)

    @property
    def status(self) -> str:
        return records.worst_status(self)

    def _complaint(self) -> str:
        return "\n".join(repr(result) for result in self if not result)
