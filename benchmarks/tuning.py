"""The thesis's three stages on the treebank: 16 analyses by 6 document sizes, then the windows."""

import json
import tempfile
from pathlib import Path

from timing import DATA, report, sensedex

if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        index, results = Path(folder, "pdt"), Path(folder, "results.jsonl")
        sensedex("index", DATA / "pdt" / "train.txt", "-o", index, "--language", "cs")
        tune = ("tune", index, DATA / "pdt" / "dev.txt", "--senses", "2+", "--results", results)
        serial = sensedex(*tune, "--json")
        runs = [json.loads(line) for line in serial.output.splitlines()]
        report(f"tune, {len(runs)} runs (the aim is 90 s)", serial)
        parallel = sensedex(*tune, "--json", "--restart", "--jobs", 2)
        report("tune --jobs 2", parallel)
        resumed = sensedex(*tune, "--json")
        report("tune, with every result saved", resumed)
        if not serial.output == parallel.output == resumed.output:
            raise SystemExit("the three runs gave different results")
        best = next(run for run in runs if run["best"])
        print("best:", best["model"], best["analysis"], best["documents"], f"F1 {best['f1']:.4f}")
