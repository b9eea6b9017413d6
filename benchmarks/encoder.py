"""How fast `--encoder` is, as whole processes: its first use on SemCor, and tagging plain text.

    python benchmarks/encoder.py [small] [base]
    python benchmarks/encoder.py small --memory 10000000 [--thin]

The models are downloaded and plain `blend` is fitted beforehand. The first use starts from an empty
cache of vectors. The peak memory of the two lengths of input shows whether it grows.
`--memory` instead follows the memory of one `tag` over so many words (see encoder_memory.py).
"""

import argparse
import tempfile
import time
from pathlib import Path

from encoder_memory import follow_memory
from tagging import SENTENCE, write_inputs
from timing import DATA, python, report, sensedex


def pipeline(model, path):
    """The same model in transformers' pipeline, with its defaults, timed without loading."""
    import transformers

    extract = transformers.pipeline("feature-extraction", model)
    lines = [line for line in Path(path).read_text("utf-8").splitlines() if line.strip()]
    extract(lines[0])
    began, cpu = time.perf_counter(), time.process_time()
    for line in lines:
        extract(line)
    print(time.perf_counter() - began, time.process_time() - cpu)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("presets", nargs="*", default=["small", "base"])
    parser.add_argument("--copies", type=int, default=8, help="of ALL in the long input")
    parser.add_argument("--index", help="SemCor's, if it is built already")
    parser.add_argument("--memory", type=int, metavar="WORDS", help="follow one long run's memory")
    parser.add_argument("--thin", action="store_true", help="with small's model cut to one layer")
    parser.add_argument("--pipeline", nargs=2, help=argparse.SUPPRESS)
    options = parser.parse_args()
    if options.pipeline:
        return pipeline(*options.pipeline)
    from sensedex.vectors.models.blend.encoder.presets import ENGLISH, SENSE_GLOSSES
    from sensedex.vectors.models.blend.encoder.weights import model_folder

    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        index = options.index or folder / "semcor"
        if not options.index:
            sensedex("index", DATA / "semcor", "-o", index, "--wordnet", DATA / "wordnet-3.0")
        sensedex("tag", index, stdin=SENTENCE)
        if options.memory:
            for preset in ["small"] if options.thin else options.presets:
                follow_memory(index, preset, options.memory, options.thin, folder)
            return None
        once = write_inputs(folder, 1)["plain"]
        text = once.read_text("utf-8")
        # A number before each line makes every sentence new, so that none is encoded only once.
        lines = [
            f"{n} {line}" if line else ""
            for n in range(options.copies)
            for line in text.split("\n")
        ]
        long = folder / "long.txt"
        long.write_text("\n".join(lines), "utf-8")
        words = len(text.split())
        for preset in options.presets:
            contexts, _ = map(model_folder, (ENGLISH[preset].contexts, SENSE_GLOSSES))
            env = {"SENSEDEX_CACHE": str(folder / preset)}
            tag = ["tag", index, "--encoder", preset, "--device", "cpu", "--json"]
            report(f"{preset}: first use", sensedex(*tag, stdin=SENTENCE, env=env))
            report(f"{preset}: one sentence", sensedex(*tag, stdin=SENTENCE, env=env))
            report(f"{preset}: {words:,} words, some glosses new", sensedex(*tag, once, env=env))
            ours = sensedex(*tag, long, env=env)
            report(f"{preset}: {options.copies * words:,} words", ours)
            output = python(__file__, "--pipeline", contexts, once).output
            theirs, their_cpu = (words / float(seconds) for seconds in output.split()[-2:])
            rate, cpu = (options.copies * words / s for s in (ours.seconds, ours.cpu_seconds))
            print(
                f"  {rate:,.0f} words/s with start-up ({cpu:,.0f} by CPU); the pipeline, without: "
                f"{theirs:,.0f} ({their_cpu:,.0f}); x{rate / theirs:.1f} (x{cpu / their_cpu:.1f})"
            )
    return None


if __name__ == "__main__":
    main()
