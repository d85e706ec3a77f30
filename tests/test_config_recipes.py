import runpy


def test_the_committed_configs_are_what_the_recipes_give(repository):
    """After changing a recipe, run configs/recipes/build.py."""
    built = runpy.run_path(repository / "configs/recipes/build.py")["build_all"]()
    paths = [*repository.glob("configs/**/*.cfg"), *repository.glob("projects/*/configs/*.cfg")]
    assert built and {path.resolve(): path.read_text(encoding="utf8") for path in paths} == built
