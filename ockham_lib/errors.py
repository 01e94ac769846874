"""The errors that say why there is no result."""


class ConvergenceError(RuntimeError):
    """The evidence could not be found to the accuracy promised, so there is no result.

    `rough_log_evidence` is the last estimate, if there was one. It may be far out.
    """

    def __init__(self, message: str, rough_log_evidence: float | None = None) -> None:
        super().__init__(message)
        self.rough_log_evidence = rough_log_evidence

    def __str__(self) -> str:
        rough = self.rough_log_evidence
        last = "" if rough is None else f" The last, rough log evidence was {rough:.2f}."
        return super().__str__() + last


class NoPeakError(ValueError):
    """The likelihood's maximum is not a smooth interior peak, so 24-11 does not apply."""
