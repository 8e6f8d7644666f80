{#- What sources.yml says of the raw tables, by name. dbt knows this only when it executes. -#}

{% macro declared_tables() -%}
    {%- set tables = {} -%}
    {%- for node in (graph.sources.values() if execute else []) if node.source_name == 'olist_raw' and node.meta.file -%}
        {%- set columns = {} -%}
        {%- for name, column in node.columns.items() -%}
            {%- do columns.update({name: dict({'kind': 'text'}, **dict(column.meta, **column.config.meta))}) -%}
        {%- endfor -%}
        {%- do tables.update({node.name: {
            'name': node.name,
            'relation': node.relation_name,
            'file': node.meta.file,
            'key': node.meta.get('key', []),
            'columns': columns,
        }}) -%}
    {%- endfor -%}
    {%- do return(tables) -%}
{%- endmacro %}
