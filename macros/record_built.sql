{#-
    Records what dbt has just built, and how. A refresh uses the record to tell these tables from
    tables that you made by hand. It also learns which of them keep history, even after their models
    are deleted.

    The record also has a column of settings. Only a refresh writes that one, so that a plain build
    between two refreshes cannot look like a change.
-#}
{% macro record_built(results) %}
    {% set rows = [] %}
    {% for result in results if result.status not in ('error', 'skipped') %}
        {% set node = result.node %}
        {% if node.relation_name and node.database == target.database %}
            {% set row %}(
                {{ literal(node.schema) }},
                {{ literal(node.alias) }},
                {{ literal(node.resource_type) }},
                {{ literal(node.config.materialized) }},
                {{ literal(node.raw_code) }}
            ){% endset %}
            {% do rows.append(row) %}
        {% endif %}
    {% endfor %}

    {% if rows %}
        {#- Run here and not returned: dbt 2 would render a hook's result, with the models' Jinja in it. #}
        {% call statement('record_built', auto_begin=false) %}
            create schema if not exists raw_meta;
            create table if not exists raw_meta.project_tables (
                schema_name varchar, relation_name varchar, resource_type varchar, by_refresh boolean
            );
            {# A warehouse that release 3.0.0 wrote lacks these two. #}
            alter table raw_meta.project_tables add column if not exists materialization varchar;
            alter table raw_meta.project_tables add column if not exists code varchar;

            merge into raw_meta.project_tables as record
            using (values {{ rows | join(', ') }}) as built (schema_name, relation_name, resource_type, materialization, code)
                on lower(record.schema_name) = lower(built.schema_name)
                and lower(record.relation_name) = lower(built.relation_name)
            when matched then update set
                resource_type = built.resource_type, materialization = built.materialization, code = built.code
            when not matched then insert by name
        {% endcall %}
    {% endif %}
{% endmacro %}
