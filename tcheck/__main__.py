from tcheck.cli.main import run

run()
