{#-
    A query for a raw table's declared columns, each read as the kind that sources.yml gives it.
    A value that is unreadable, or missing though required, raises an error: no run can turn it
    into a null, with or without tests.
-#}

{% macro typed_source(relation) -%}
    {%- if execute -%}
        {%- set table = declared_tables()[relation.identifier] -%}
        select
            {%- for name, rule in table.columns.items() %}
                {%- set column = identifier(name) %}
                coalesce(
                    {{ parse(column, rule.kind) }},
                    case when {{ 'true' if rule.required else clean_text(column) ~ ' is not null' }} then error(concat(
                        {{ literal('Cannot read raw.' ~ table.name ~ '.' ~ name ~ ': "') }},
                        left({{ column }}, 80),
                        '". The view input_problems lists every such value.'
                    )) end
                ) as {{ column }},
            {%- endfor %}
        from {{ relation }} {{ join_date_order(table) }}
    {%- endif -%}
{%- endmacro %}
