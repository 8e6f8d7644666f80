"""Load the Olist CSVs, build and test the warehouse with dbt, and publish it if all passes."""

from argparse import Namespace
from concurrent.futures import ThreadPoolExecutor

from olist_pipeline import cli, console, steps
from olist_pipeline.building.project import DbtProject
from olist_pipeline.building.summary import last_summary, read_summary, record_summary
from olist_pipeline.database import CORES
from olist_pipeline.publishing.draft import Warehouse
from olist_pipeline.publishing.parquet import parquet_export, refuse_sample_over_real
from olist_pipeline.reading.delivery import Delivery
from olist_pipeline.reading.locate import find_files


def refresh(options: Namespace, warehouse: Warehouse) -> None:
    delivery = Delivery(find_files(options.data), options.date_order, options.accept)
    console.print_delivery(delivery)

    with ThreadPoolExecutor(CORES) as pool:
        # dbt starts on one core, while the others copy the warehouse and load the files.
        parsing = pool.submit(DbtProject, warehouse.draft_path, options.verbose)
        with warehouse.draft() as draft:
            connection = draft.connection
            load = steps.load(delivery, draft, pool, parsing.result)
            console.print_counts(load.counts)
            console.print_warnings(load.warnings)

            project = parsing.result()
            project.check()
            items = project.relation_of("fct_order_items")
            if load.is_sample and options.parquet:
                refuse_sample_over_real(connection, options.parquet, items)

            notes = steps.make_room_for_models(connection, project, options.full_refresh)
            with (
                steps.naming_empty_files(load.counts),
                console.progress_bar(len(project.due), hidden=options.verbose) as advance,
            ):
                build = project.build(connection, options.full_refresh, advance)
            console.print_build(build)

            summary = read_summary(connection, items)
            last = None
            if not load.is_sample:
                last = last_summary(connection)
                record_summary(connection, summary)

            with parquet_export(connection, project.marts, options.parquet) as export_notes:
                draft.publish()

    project.remember_pass()
    console.print_notes(load.notes + notes + export_notes)
    if last is not None:
        console.print_changes(summary, last)
    console.print_summary(summary.total)


def main() -> None:
    cli.run(refresh, lambda: cli.refresh_options(__doc__))


if __name__ == "__main__":
    main()
