"""What the operations of a project return. `--json` prints the same fields."""

from dataclasses import dataclass
from typing import Any

Row = dict[str, Any]


@dataclass(frozen=True)
class SourceReport:
    """`understood` has the share of observations with a name, sex, date, role and relatives.

    `columns` has the field that each header of a table was read as, or an empty text.
    """

    name: str
    status: str
    graph: str
    is_tree: bool
    checksum: str
    loaded_at: str
    triples: int
    observations: int
    understood: dict[str, float]
    ignored: dict[str, int]
    columns: dict[str, str]
    notes: list[str]
    rejected: int
    first_rejects: list[str]
    rejects_file: str | None


@dataclass(frozen=True)
class LoadReport:
    sources: list[SourceReport]
    timings: dict[str, float]


@dataclass(frozen=True)
class ValidationReport:
    """Each finding has a severity, message, count and examples."""

    conforms: bool
    violations: int
    warnings: int
    findings: list[Row]


@dataclass(frozen=True)
class Validation:
    """Faults in the sources are kept apart, and never decide `conforms`."""

    conforms: bool
    reconstructions: ValidationReport | None
    sources: ValidationReport | None


@dataclass(frozen=True)
class LinkReport:
    """`status` is published, unchanged or dry run. `verdicts` counts the verdicts by their effect.

    `shards` is the folder that has the graphs, if the store does not.
    """

    status: str
    number: int
    profile: str
    started_at: str
    ended_at: str
    observations: int
    reconstructions: int
    singletons: int
    nameless: int
    institutions: int
    grey_zone: int
    disputed_parents: int
    self_references: int
    changes: dict[str, int]
    rounds: list[Row]
    blocks: dict[str, int]
    refused: dict[str, int]
    trees: dict[str, int]
    closure: dict[str, int]
    verdicts: dict[str, int]
    verdicts_not_followed: list[Row]
    validation: Validation | None
    timings: dict[str, float]
    shards: str | None = None


@dataclass(frozen=True)
class Status:
    """`stale` lists why the result no longer follows from the sources and settings."""

    store: str
    base_iri: str
    sources: list[SourceReport]
    run: LinkReport | None
    graphs: list[str]
    stale: list[str]


@dataclass(frozen=True)
class Diff:
    run: int
    kept: int
    retired: int
    counts: dict[str, int]
    changes: list[Row]


@dataclass(frozen=True)
class Found:
    """`is_approximate` if nobody has the words as typed, and names with a slip in them were taken."""

    total: int
    persons: list[Row]
    is_approximate: bool


@dataclass(frozen=True)
class Verdict:
    """`verdict` is same, different, unsure, or undo. The sides `a` and `b` are IRIs of observations.

    `effect` is what the last run made of it: honoured, contradicted by a `rule`, overruled or orphaned. Else it is
    pending, undone, or noted where it binds nothing.
    """

    number: int
    id: str
    verdict: str
    a: list[str]
    b: list[str]
    who: str
    when: str
    note: str
    undoes: str | None
    effect: str
    rule: str | None


@dataclass(frozen=True)
class VerdictImport:
    """`orphaned` counts the verdicts with a side that the last run does not have. They are kept."""

    added: int
    known: int
    orphaned: int


@dataclass(frozen=True)
class Life:
    """`replaces` is the retired IRI that was asked for, if any.

    `values` has each value that members state, with those members' IRIs, and whether it `disagrees` with the person's.
    `links` has the merges that made the person, each with its features' points.
    """

    iri: str
    person: Row
    occupations: list[str]
    relatives: list[Row]
    members: list[Row]
    values: list[Row]
    links: list[Row]
    replaces: str | None


@dataclass(frozen=True)
class ExportReport:
    """`file` is a file, a folder or a URL. `parts` are the files that were written, or the graphs that were sent."""

    file: str
    reconstructions: int
    withheld_as_living: int
    withdrawn: int
    statements: int
    parts: list[str]
    is_stale: bool


@dataclass(frozen=True)
class IdImport:
    """`loaded` counts the observations that a source of the store has. `gone` tombstones have no successor."""

    persons: int
    observations: int
    loaded: int
    tombstones: int
    gone: int


@dataclass(frozen=True)
class TermReport:
    """`asked` counts the texts that were not in the file yet, and `proposed` those for which a term was found."""

    file: str
    asked: int
    proposed: int
    accepted: int
    failures: list[str]


@dataclass(frozen=True)
class Explanation:
    """`score`, and a feature's points, are None where a rule rejects the pair."""

    a: Row
    b: Row
    same_person: bool
    reason: str
    score: float | None
    threshold: float
    features: list[Row]
    rule: str | None
    rival: str | None
    is_verdict: bool


@dataclass(frozen=True)
class Evaluation:
    """`unknown` counts the rows of the truth that name no loaded observation. They take no part in the figures."""

    observations: int
    unknown: int
    precision: float
    recall: float
    f1: float
    bcubed_precision: float
    bcubed_recall: float
    whole_lives: float
    blocking_recall: float
    calibration: list[Row]
    false_merges: list[Row]
    missed_links: list[Row]


@dataclass(frozen=True)
class CertificateReport:
    """Per function: its links, the certificates on each side that are linked more than once, and its CSV file."""

    certificates: dict[str, int]
    functions: list[Row]
    timings: dict[str, float]


@dataclass(frozen=True)
class Calibration:
    """`precision` is that of all linked pairs, from `low` to `high` at 95%. `strict` counts unsure as wrong.

    `agreement` compares people's labels and verdicts with models' labels. `same_certificate` has the pairs within one
    deed, and the share that would be linked without the rule against that.
    """

    run: int
    bands: list[Row]
    precision: float | None
    low: float | None
    high: float | None
    strict: float | None
    labellers: list[Row]
    agreement: Row
    same_certificate: Row


@dataclass(frozen=True)
class Fit:
    """Each part has its `file`, its figures on the held-out labels, and whether it `is_recommended`."""

    fitted_on: int
    held_out: int
    weights: Row
    confidence: Row | None
