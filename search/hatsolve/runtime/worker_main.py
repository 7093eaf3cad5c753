"""The script that a worker process runs."""

import gc

from hatsolve.runtime.worker import serve

if __name__ == "__main__":
    # Imports and clauses make many objects and no garbage.
    gc.set_threshold(200_000)
    serve()
