"""Each way into crownhead, as its users call it, with its default budget for builds and proofs.

`probe` gives an answer with its moves, and `check` a book's reports, in the form of the program's JSON. A question
that has no answer gives `refusal`.
"""

import contextlib
import ctypes
import dataclasses
import http.client
import json
import os
import shutil
import subprocess
from pathlib import Path
from urllib.parse import urlencode

import crownhead


def refusal(at_least="loss", at_most="win"):
    return {"wdl": None, "at_least": at_least, "at_most": at_most}


def answer_or_refusal(answer):
    if "error" not in answer:
        return answer
    return refusal(answer.get("at_least", "loss"), answer.get("at_most", "win"))


def without(keys, entries):
    return {key: value for key, value in entries.items() if key not in keys}


def named(rules):
    """For "auto" nothing is said, so that it is the default that gets tested."""
    return {} if rules == "auto" else {"draw_rules": rules}


class FrontEnd(contextlib.ExitStack):
    def __init__(self, folder):
        super().__init__()
        self.folder = folder

    def start(self, command, **options):
        process = self.enter_context(subprocess.Popen(command, stdout=subprocess.PIPE, text=True, **options))
        self.callback(process.terminate)
        return process


class CommandLine(FrontEnd):
    def run(self, variant, rules, *words):
        flags = ["--draw-rules", rules] if named(rules) else []
        command = [os.environ["CROWNHEAD"], *words, "--json", "--dir", self.folder, *flags]
        command += ["--variant", variant] if variant else []
        return list(map(json.loads, subprocess.run(command, stdout=subprocess.PIPE, check=False).stdout.splitlines()))

    def probe(self, variant, rules, fen):
        lines = self.run(variant, rules, "probe", fen, "--moves")
        return answer_or_refusal(lines[0]) if lines else refusal()

    def check(self, rules, book):
        return [without({"file"}, report) for report in self.run(None, rules, "check", book)]


class Python(FrontEnd):
    @staticmethod
    def entries(result):
        entries = {field.name: getattr(result, field.name) for field in dataclasses.fields(result)}
        only_under_rules = {"wdl_without_rules", "dtw_without_rules", "plies_to_spare", "rule"}
        entries |= {"at_least": result.at_least, "at_most": result.at_most}
        return without({"variant", *(only_under_rules if result.draw_rules == "none" else ())}, entries)

    def probe(self, variant, rules, fen):
        def tablebase():  # a new one for each question, as for the program
            return crownhead.Tablebase(self.folder, variant, auto_generate=True, **named(rules))

        try:
            moves = [without({"draw_rules", "rule", "reasons"}, self.entries(move)) for move in tablebase().moves(fen)]
            return self.entries(tablebase().probe(fen)) | {"moves": moves}
        except (crownhead.MissingTableError, crownhead.LimitExceededError) as error:
            return refusal(error.at_least, error.at_most)
        except crownhead.InvalidInputError:
            return refusal()

    def check(self, rules, book):
        return [without({"file"}, report) for report in crownhead.check(book, self.folder, **named(rules))]


class Api(FrontEnd):
    def probe(self, variant, rules, fen):
        return answer_or_refusal(self.fetch("GET", f"/api/{variant}?{urlencode({'fen': fen, **named(rules)})}"))

    def check(self, rules, book):
        reply = self.fetch("POST", f"/api/english/book?{urlencode(named(rules))}", book.read_text(encoding="utf-8"))
        return [without({"finding", "mistakes"}, report) for report in reply["games"]]


class Http(Api):
    def __init__(self, folder):
        super().__init__(folder)
        server = self.start([os.environ["CROWNHEAD"], "serve", "--port", "0", "--json", "--dir", folder])
        self.port = json.loads(server.stdout.readline())["port"]

    def fetch(self, method, path, body=""):
        with contextlib.closing(http.client.HTTPConnection("127.0.0.1", self.port, timeout=120)) as connection:
            connection.request(method, path, body.encode() or None)
            return json.load(connection.getresponse())


class Web(Api):
    def __init__(self, folder):
        super().__init__(folder)
        [archive] = Path(os.environ["WEB"]).glob("*.tgz")
        project = folder.parent
        (project / "package.json").write_text("{}")
        subprocess.run(["npm", "install", "--offline", "--no-audit", "--no-fund", archive], cwd=project, check=True)
        relay = shutil.copy(Path(__file__).with_name("web_relay.mjs"), project)
        self.node = self.start(["node", relay, folder], stdin=subprocess.PIPE)

    def fetch(self, method, path, body=""):
        print(json.dumps({"path": path, "method": method, "body": body}), file=self.node.stdin, flush=True)
        return json.loads(self.node.stdout.readline())


class C(FrontEnd):
    """It only reads tables, and tells less than the others: of the moves, only the best."""

    OK, MISSING_TABLE, LIMIT_EXCEEDED, ILLEGAL_POSITION, INVALID_ARGUMENT = 0, 3, 4, 5, 6
    RULES = (None, "quiet count", "ending count", "king limit", "draw rules")
    OUTCOMES = ("draw", "win", "loss")

    class Value(ctypes.Structure):
        _fields_ = tuple((name, ctypes.c_int32) for name in ("wdl", "dtw", "dtc"))

    class RuledValue(ctypes.Structure):
        _fields_ = (
            *((name, ctypes.c_int32) for name in ("wdl", "wdl_without_rules", "rule", "plies_to_spare")),
            ("best_move", ctypes.c_char * 128),
            ("fen_after", ctypes.c_char * 256),
        )

    def probe(self, variant, rules, fen):
        library, out = ctypes.CDLL(os.environ["CROWNHEAD_C"]), ctypes.byref
        tables, name, value, ruled = ctypes.c_void_p(), ctypes.c_char_p(), self.Value(), self.RuledValue()
        place, cache, text = (bytes(self.folder), variant.encode()), ctypes.c_size_t(0), fen.encode()
        status = (
            library.crownhead_open_under(*place, rules.encode(), cache, out(tables))
            if named(rules)
            else library.crownhead_open(*place, cache, out(tables))
        )
        self.callback(library.crownhead_close, tables)
        status = status or library.crownhead_probe_fen(tables, text, out(value))
        if status in (self.MISSING_TABLE, self.LIMIT_EXCEEDED, self.ILLEGAL_POSITION, self.INVALID_ARGUMENT):
            return refusal()
        assert status == library.crownhead_draw_rules(tables, text, out(name)) == self.OK
        assert library.crownhead_probe_ruled(tables, None, text, 1, out(ruled)) == self.OK
        assert ruled.wdl == value.wdl
        plies = {"dtw": value.dtw, "dtc": value.dtc, "plies_to_spare": ruled.plies_to_spare}
        return {
            "draw_rules": name.value.decode(),
            "wdl": self.OUTCOMES[value.wdl],
            "wdl_without_rules": self.OUTCOMES[ruled.wdl_without_rules],
            "rule": self.RULES[ruled.rule],
            "best": [(ruled.best_move.decode(), ruled.fen_after.decode())] if ruled.best_move else [],
        } | {key: None if count == -1 else count for key, count in plies.items()}

    @staticmethod
    def share_of(answer):
        """What it should tell, given the program's answer."""
        if answer.get("source") != "table":
            return refusal()
        return {key: answer.get(key) for key in ("draw_rules", "wdl", "dtw", "dtc", "plies_to_spare", "rule")} | {
            "wdl_without_rules": answer.get("wdl_without_rules", answer["wdl"]),
            "best": [(move["move"], move["fen"]) for move in answer["moves"][:1]],
        }
