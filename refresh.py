"""Load the Olist CSVs, build and test the warehouse with dbt, and publish it if all passes."""

from argparse import Namespace
from typing import TYPE_CHECKING

from olist_pipeline import cli, console
from olist_pipeline.building.project import DbtProject
from olist_pipeline.building.summary import read_summary
from olist_pipeline.publishing.draft import Draft
from olist_pipeline.publishing.leftovers import record_built, remove_leftovers
from olist_pipeline.publishing.parquet import parquet_export
from olist_pipeline.reading.locate import find_files

if TYPE_CHECKING or not __package__:
    from ingest import load_into
else:  # The wheel has both scripts inside the package.
    from .ingest import load_into


def refresh(options: Namespace, draft: Draft) -> None:
    files = find_files(options.data)
    console.print_sources(files, options.accept)

    with draft.opened(will_rebuild=True):
        project = DbtProject(draft, options.verbose)
        counts, notes = load_into(
            draft, files, project, options.date_order, options.accept, meanwhile=project.parse
        )
        console.print_counts(counts)

        notes += remove_leftovers(draft, project.relations)
        with console.progress_bar(len(project.nodes), hidden=options.verbose) as advance:
            build = project.build(options.full_refresh, advance)
        record_built(draft, project.rebuilt)
        console.print_build(build.models, build.tests, build.warnings)
        summary = read_summary(draft.connection, project.relation_of("fct_order_items"))

        with parquet_export(draft, project.marts, options.parquet) as export_notes:
            draft.publish()

    console.print_notes(notes + export_notes)
    console.print_summary(*summary)


def main() -> None:
    cli.run(refresh, cli.refresh_options(__doc__))


if __name__ == "__main__":
    main()
