from playhead_console.cli import main

main(prog_name="playhead")
