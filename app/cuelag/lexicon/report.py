"""What held-out authors say about a learned lexicon."""

from dataclasses import dataclass


@dataclass(frozen=True)
class ReportCard:
    """How far a lexicon can be trusted. `notes` say what could not be checked."""

    penalty: float
    notes: tuple[str, ...] = ()


@dataclass(frozen=True)
class Calibration:
    """How the lexicon reads texts that it was not learned from."""

    restart_rate: float
