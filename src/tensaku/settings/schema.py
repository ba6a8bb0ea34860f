"""Prints the config's JSON Schema, which `make schema` keeps in workflow/schemas/."""

import json

from tensaku.settings.experiment import Experiment


def schema() -> str:
    dialect = {"$schema": "https://json-schema.org/draft/2020-12/schema"}
    return json.dumps(dialect | Experiment.model_json_schema(), ensure_ascii=False, indent=2) + "\n"


if __name__ == "__main__":
    print(schema(), end="")
