"""The Markdown table that the benchmarks print."""

from statistics import median

HEADING = "| measure | contender | figure | ratio to the first |\n| --- | --- | --- | --- |"


def report(measure, unit, figures):
    first = next(iter(figures.values()))
    for name, figure in figures.items():
        print(f"| {measure} | {name} | {figure:,.0f} {unit} | {figure / first:,.2f} |", flush=True)
        measure = ""


def report_medians(measure, unit, rounds):
    """Each round has a figure for each contender."""
    report(measure, unit, {name: median(each[name] for each in rounds) for name in rounds[0]})
