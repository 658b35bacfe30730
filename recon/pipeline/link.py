"""`link`: match, and publish the result."""

from recon.config import Settings
from recon.pipeline.run import running
from recon.pipeline.stages import Stages
from recon.reports import LinkReport
lazy from recon.pipeline.match import match
lazy from recon.pipeline.publish import publish


def link(
    settings: Settings, profile: str, stages: Stages, dry_run: bool, confirmed: bool, force: bool, trees: bool
) -> LinkReport:
    with running("link", settings, profile, stages) as run:
        if not trees:
            run.leave_out_trees()
        if not (force or dry_run) and (report := run.repeated()):
            return report
        return publish(
            run, lambda: match(run.loaded, settings, run.profile, run.verdicts, trees, stages), dry_run, confirmed
        )
