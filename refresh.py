"""Load the Olist CSVs, build and test the warehouse with dbt, and publish it if all passes."""

from argparse import Namespace

from olist_pipeline import cli, console, making_room, steps
from olist_pipeline.building.environment import dbt_environment
from olist_pipeline.publishing.draft import Warehouse
from olist_pipeline.reading.delivery import Delivery
from olist_pipeline.reading.locate import find_files
from olist_pipeline.workspace import workspace_for_refresh


def refresh(options: Namespace, warehouse: Warehouse) -> None:
    delivery = Delivery(find_files(options.data), options.date_order, options.accept)
    console.print_delivery(delivery)

    # These steps work on a copy of the warehouse. If one of them fails, the copy is thrown away.
    with workspace_for_refresh(warehouse, options.verbose) as workspace:
        load = steps.load(workspace, delivery)
        console.print_counts(load.counts)
        console.print_warnings(load.warnings)

        steps.check_before_build(workspace, load, options.parquet)
        set_aside_notes, histories = making_room.for_models(workspace, options.full_refresh)
        build = steps.build(workspace, load, options.full_refresh, options.verbose)
        console.print_build(build)

        # These steps run queries and views again. Their relative paths start where dbt ran.
        with dbt_environment(workspace.draft.path):
            copies = steps.protect_history(workspace, histories, options.full_refresh)
            summary, last_summary = steps.summarize(workspace, load)
            export_notes = steps.publish(workspace, options.parquet)

    console.print_notes(load.notes + set_aside_notes + copies.notes + export_notes)
    console.print_warnings(copies.warnings)
    if last_summary is not None:
        console.print_changes(summary, last_summary)
    console.print_summary(summary.total)


def main() -> None:
    cli.run(refresh, lambda: cli.refresh_options(__doc__))


if __name__ == "__main__":
    main()
