{#-
    Notes what dbt has just built. A refresh then knows those tables from ones that you made by
    hand, which it sets aside before a model takes their name.
-#}
{% macro record_built(results) %}
    {% set rows = [] %}
    {% for result in results if result.status not in ('error', 'skipped') %}
        {% set node = result.node %}
        {% if node.relation_name and node.database == target.database %}
            {% do rows.append([literal(node.schema), literal(node.alias), literal(node.resource_type)] | join(', ')) %}
        {% endif %}
    {% endfor %}
    {% if rows %}
        create schema if not exists raw_meta;
        create table if not exists raw_meta.project_tables (
            schema_name varchar, relation_name varchar, resource_type varchar, by_refresh boolean
        );
        insert into raw_meta.project_tables (schema_name, relation_name, resource_type)
        values ({{ rows | join('), (') }})
        except select schema_name, relation_name, resource_type from raw_meta.project_tables
    {% endif %}
{% endmacro %}
