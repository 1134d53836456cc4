"""`--prune`: deleting the takes that nothing uses any more."""

from playhead.pipeline.pipeline import Pipeline
from playhead_gate.run.candidate import load_every_version
from playhead_gate.run.results import SuiteResult
from playhead_gate.run.runner import Runner


async def prune(results: list[SuiteResult], pipeline: Pipeline) -> str:
    """Keep what these results of one suite used, and what any version in its registry would. Returns a note."""
    suite = results[0].suite
    if any(result.undecided or any(trial.broke_off for trial in result.trials) for result in results):
        return "Nothing was pruned, because not every case ran to its end."
    if any(finding.rule == "shrunk" for result in results for finding in result.failures):
        return "Nothing was pruned, because the cases that are gone may come back."
    versions = load_every_version(suite) if suite.table.prompts else []
    replayed = [await Runner(version, pipeline, "replay").run() for version in versions]
    used = {file for result in results + replayed for trial in result.trials for file in trial.used_files}
    return f"Pruned {pipeline.shelf.cassette(suite.name).prune(used)} unused takes."
