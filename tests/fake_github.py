"""A stand-in for GitHub over a real bare repository.

It checks each REST request against GitHub's OpenAPI description, and enforces the rules on review
comments that the description leaves out.
"""

import base64
import json
import re
import subprocess
from functools import cache

from openapi_schema_validator import OAS30Validator
from support import MODULES, git

REPOSITORY = "potter/kiln"
PREFIX = "/api/v3"
BOT = "github-actions"


@cache
def description():
    return json.loads((MODULES / "@octokit/openapi/generated/api.github.com.json").read_bytes())


def validate(method, path, body):
    for template, operations in description()["paths"].items():
        pattern = re.sub(r"\{\w+\}", "[^/]+", template.replace("{branch}", ".+"))
        if method.lower() in operations and re.fullmatch(pattern, path):
            if body is not None:
                schema = operations[method.lower()]["requestBody"]["content"]["application/json"][
                    "schema"
                ]
                OAS30Validator(schema | {"components": description()["components"]}).validate(body)
            return
    raise AssertionError(f"GitHub has no {method} {path}")


class FakeGitHub:
    """Pull request 1 is from `feature` to `main`."""

    def __init__(self, remote):
        self.remote = remote
        self.url = ""
        self.requests, self.reviews, self.comments, self.pulls, self.errors = [], [], [], [], []
        self.faults = {}
        """By method and path pattern: a response, and whether the request takes effect first."""
        self.page_size = 100
        self.omits_patches = False

    def git(self, *arguments):
        return git(*arguments, folder=self.remote)

    def respond(self, request):
        self.requests.append(request)
        try:
            assert request.headers["Authorization"] == "token the-token"
            if request.path == "/api/graphql":
                return 200, {"data": self._graphql(**request.body)}
            path = request.path.removeprefix(PREFIX)
            validate(request.method, path, request.body)
            route = f"{request.method} {path.removeprefix(f'/repos/{REPOSITORY}/')}"
            for pattern, (response, takes_effect) in list(self.faults.items()):
                if re.fullmatch(pattern, route):
                    del self.faults[pattern]
                    return (takes_effect and self._rest(route, request), response)[1]
            return self._rest(route, request)
        except Exception as error:
            self.errors.append(error)
            return 422, {"message": repr(error)}

    def _rest(self, route, request):
        body = request.body
        if route == "GET pulls/1":
            return 200, {"number": 1, "head": {"sha": self.git("rev-parse", "feature")}}
        if route in ("GET pulls/1/files", "GET pulls/1/reviews", "GET pulls/1/comments"):
            name = route.rpartition("/")[2]
            return self._page(self._files() if name == "files" else getattr(self, name), request)
        if route == "POST pulls/1/reviews":
            return self._review(body)
        if route.startswith("GET git/blobs/"):
            command = ["git", "-C", self.remote, "cat-file", "blob", route.rpartition("/")[2]]
            return 200, {"content": base64.b64encode(subprocess.check_output(command)).decode()}
        if route.startswith("GET branches/"):
            return self._branch(route.removeprefix("GET branches/"))
        if route == "GET pulls":
            head = request.query["head"].partition(":")[2]
            return 200, [p for p in self.pulls if p["state"] == "open" and p["head"]["ref"] == head]
        if route == "POST pulls":
            assert self._branch(body["head"])[0] == 200
            number = len(self.pulls) + 2
            urls = {
                "url": f"{self.url}/repos/{REPOSITORY}/pulls/{number}",
                "html_url": f"{self.url}/pull/{number}",
            }
            refs = {side: {"ref": body[side]} for side in ("head", "base")}
            self.pulls.append(body | urls | refs | {"number": number, "state": "open"})
            return 201, self.pulls[-1]
        assert route.startswith("PATCH pulls/"), route
        pull = self.pulls[int(route.rpartition("/")[2]) - 2]
        pull.update(body)
        return 200, pull

    def _page(self, items, request):
        page, size = int(request.query.get("page", 1)), self.page_size
        link = f'<{self.url}{request.path.removeprefix(PREFIX)}?page={page + 1}>; rel="next"'
        return (
            200,
            items[(page - 1) * size : page * size],
            {"Link": link} if page * size < len(items) else {},
        )

    def _files(self):
        entries = []
        for line in self.git(
            "diff", "--raw", "--no-abbrev", "--find-renames", "main...feature"
        ).splitlines():
            info, *names = line.split("\t")
            sha, letter = info.split()[3:]
            diff = self.git("diff", "--find-renames", "main...feature", "--", *names)
            patch = diff[diff.index("@@") :] if "@@" in diff else ""
            status = {"A": "added", "D": "removed", "R": "renamed", "M": "modified"}[letter[0]]
            entries.append(
                {"filename": names[-1], "sha": sha, "status": status, "changes": len(patch)}
            )
            entries[-1] |= {"patch": patch} if patch and not self.omits_patches else {}
        return entries

    def _review(self, body):
        assert body["event"] == "COMMENT"
        assert body["commit_id"] == self.git("rev-parse", "feature")
        assert all(len(each["body"]) <= 65536 for each in (body, *body["comments"]))
        patches = {entry["filename"]: entry.get("patch", "") for entry in self._files()}
        for comment in body["comments"]:
            first, last = comment.get("start_line", comment["line"]), comment["line"]
            assert comment["side"] == "RIGHT"
            assert first < last or "start_line" not in comment
            hunks = re.findall(r"(?m)^@@ \S+ \+(\d+)(?:,(\d+))? @@", patches[comment["path"]])
            assert any(int(a) <= first and last < int(a) + int(n or 1) for a, n in hunks), (
                "outside the diff"
            )
        self.reviews.append(body)
        self.comments += [
            comment | {"resolved_by": None, "outdated": False} for comment in body["comments"]
        ]
        return 200, {"id": len(self.reviews)}

    def _branch(self, name):
        if not self.git("branch", "--list", name):
            return 404, {"message": "Branch not found"}
        sha, tree, author, committer = self.git("log", "-1", "--format=%H %T %ae %ce", name).split()
        commit = {
            "tree": {"sha": tree},
            "author": {"email": author},
            "committer": {"email": committer},
        }
        return 200, {"name": name, "commit": {"sha": sha, "commit": commit}}

    def _graphql(self, query, variables):
        if query.startswith("mutation"):
            for thread in variables.values():
                self.comments[int(thread)]["resolved_by"] = f"{BOT}[bot]"
            return {}
        start = int(variables["after"] or 0)
        nodes = [
            {
                "id": str(index),
                "isResolved": bool(comment["resolved_by"]),
                "isOutdated": comment["outdated"],
                "resolvedBy": comment["resolved_by"] and {"login": comment["resolved_by"]},
                "comments": {
                    "nodes": [
                        {"body": comment["body"], "viewerDidAuthor": True, "author": {"login": BOT}}
                    ]
                },
            }
            for index, comment in enumerate(self.comments)
        ]
        end = start + self.page_size
        page = {
            "nodes": nodes[start:end],
            "pageInfo": {"hasNextPage": end < len(nodes), "endCursor": str(end)},
        }
        return {"repository": {"pullRequest": {"reviewThreads": page}}}

    def apply_suggestions(self, folder):
        """As a maintainer would with "Commit suggestions"."""
        for comment in sorted(self.comments, key=lambda comment: -comment["line"]):
            if match := re.search(r"(?ms)^(`{3,})suggestion\n(.*?)^\1$", comment["body"]):
                path = folder / comment["path"]
                lines = path.read_text().splitlines(keepends=True)
                lines[comment.get("start_line", comment["line"]) - 1 : comment["line"]] = [match[2]]
                path.write_text("".join(lines))
