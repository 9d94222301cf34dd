"""Serves one adapter: a call and its answer are each one line of JSON."""

import json
import os
import sys
import tempfile
import traceback
from importlib import import_module


class Session:
    def __init__(self, adapter):
        self.adapter = import_module(f"{__package__}.adapters.{adapter}").Adapter
        self.model = None

    def call(self, method, arguments):
        if method != "load":
            return getattr(self.model, method)(*arguments)
        folder, lines = arguments
        os.chdir(folder)
        if self.model:
            self.model.close()
        self.model, names = None, {}
        exec(lines, names)
        self.model = self.adapter(names)
        return None


def serve(adapter):
    answers = os.fdopen(os.dup(1), "w")
    os.dup2(2, 1)  # engines print as they please
    os.chdir(tempfile.gettempdir())  # and some write a log where they are imported
    session = Session(adapter)
    for line in sys.stdin:
        try:
            answer = {"result": session.call(*json.loads(line))}
        except Exception:
            answer = {"error": traceback.format_exc()}
        print(json.dumps(answer, default=lambda array: array.tolist()), file=answers, flush=True)
    os._exit(0)


if __name__ == "__main__":
    serve(sys.argv[1])
