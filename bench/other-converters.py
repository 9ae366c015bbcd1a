"""Converts files with another project's converter. Prints each one's text, and the CPU seconds for all, as JSON."""
import gzip
import io
import json
import sys
import time
from contextlib import redirect_stdout


def load(name):
    if name == "trafilatura":
        import trafilatura

        return lambda path: trafilatura.extract(gzip.open(path).read()) or ""
    if name == "pymupdf4llm":
        import pymupdf4llm

        return pymupdf4llm.to_markdown
    from markitdown import MarkItDown

    converter = MarkItDown()
    return lambda path: converter.convert(path).text_content


name, *paths = sys.argv[1:]
with redirect_stdout(io.StringIO()):
    convert = load(name)
    started = time.process_time()
    texts = [convert(path) for path in paths]
print("\n" + json.dumps({"texts": texts, "seconds": time.process_time() - started}))
