"""The script that a worker process runs."""

from hatsolve.portfolio.worker import serve

if __name__ == "__main__":
    serve()
