from hatsolve.cli.main import run

run()
