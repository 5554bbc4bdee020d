from soundshift.cli import run

run()
