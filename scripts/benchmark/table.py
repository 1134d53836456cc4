"""The Markdown table that the benchmarks print."""

HEADING = "| measure | contender | figure | ratio to the first |\n| --- | --- | --- | --- |"


def report(measure, unit, figures):
    first = next(iter(figures.values()))
    for name, figure in figures.items():
        print(f"| {measure} | {name} | {figure:,.0f} {unit} | {figure / first:,.2f} |", flush=True)
        measure = ""
