"""Classroom 50 calls this in a student's checkout. Copy it to CLASSROOM/autograders/ASSIGNMENT/.

It takes one file from the student, and grades that with the staff's own copy of the course.
"""

import json
import subprocess
import sys
import tempfile
import time
from pathlib import Path

RELEASE = "https://github.com/YOUR-ORGANISATION/YOUR-RELEASE.git"  # what `make release` made
LAB = "lab05"
ANSWER = Path("labs/lab05/dot.cu").absolute()

with tempfile.TemporaryDirectory() as course:
    subprocess.run(["git", "clone", "--quiet", "--depth=1", RELEASE, course], check=True)
    subprocess.run(["make", "cudalab"], cwd=course, check=True)
    command = ["build/cudalab", "grade", LAB, "--source", ANSWER, "--format", "classroom50"]
    result = json.loads(subprocess.check_output(command, cwd=course))

# Lateness goes by this time, so it is the commit's, which a regrade does not move.
committed = int(subprocess.check_output(["git", "show", "--no-patch", "--format=%ct"]))
result["datetime"] = time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime(committed))
Path("result.json").write_text(json.dumps(result, indent=2))

# A fault of the grader's is reported as the service's error, and not as the student's score.
for test in result["tests"]:
    if test["status"] == "incomplete":
        sys.exit(json.dumps(test["note"]))
