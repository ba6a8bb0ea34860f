"""The config that stands in when none is given."""

from collections.abc import Mapping
from typing import Any

import yaml

from tensaku.resources import workflow_root
from tensaku.settings.experiment import merge


def over_demo(overrides: Mapping[str, Any]) -> dict[str, Any]:
    """The demo's config with `overrides` laid over it. Its corpora are found from any folder."""
    demo = yaml.safe_load((workflow_root() / "config" / "demo.yaml").read_bytes())
    return merge(demo | {"data": _bundled(demo["data"])}, overrides)


def _bundled(paths: Any) -> Any:
    if isinstance(paths, dict):
        return {key: _bundled(value) for key, value in paths.items()}
    if isinstance(paths, list):
        return [_bundled(value) for value in paths]
    return str(workflow_root() / paths)
