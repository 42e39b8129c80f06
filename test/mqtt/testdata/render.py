"""Renders templates over MQTT payloads: each line of stdin is [{"template", "value"}, ...], and gets a line of texts.

It is stricter than Home Assistant, in that a name that is not there is an error.
"""
import functools
import json
import sys

from jinja2 import StrictUndefined
from jinja2.sandbox import ImmutableSandboxedEnvironment


def render(job):
    names = {"value": job["value"]}
    try:
        names["value_json"] = json.loads(job["value"])
    except ValueError:
        pass
    return compiled(job["template"]).render(names).strip()


compiled = functools.cache(ImmutableSandboxedEnvironment(undefined=StrictUndefined).from_string)
for line in sys.stdin.buffer:
    print(json.dumps([render(job) for job in json.loads(line)]), flush=True)
