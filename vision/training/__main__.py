import typer

from vision.training.rebuild import rebuild

typer.run(rebuild)
