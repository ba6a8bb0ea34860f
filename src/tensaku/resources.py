"""Where the Snakefile and its folders are."""

from pathlib import Path


def workflow_root() -> Path:
    """The wheel's copy of the workflow, or the checkout of an editable install."""
    package = Path(__file__).resolve().parent
    packaged = package / "_workflow"
    return packaged if (packaged / "Snakefile").exists() else package.parents[1]


def snakefile() -> str:
    """The workflow's Snakefile, for a `module` of another."""
    return str(workflow_root() / "Snakefile")
