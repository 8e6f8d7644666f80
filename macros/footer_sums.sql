{#-
    The rows whose amount is the first or the last of its column, is not 0, and is the sum of the
    others to one part in 10,000. These are findings for footers.sql.

    Three of the others must not be 0, or a column of 1, 2 and 3 would be refused. Two are enough if
    the row has no label, as when Excel's AutoSum has made it.
-#}
{% macro known_by_sum(table) %}
    {#- The first column need not be declared, so nothing may have asked what an NA in it means. #}
    {% set lacks_label = is_missing('first_value', 'text' if table.na_is == 'text' else 'missing') %}
    select
        {{ literal(table.file) }} as file_name,
        column_name,
        row_number,
        value,
        case when {{ lacks_label }} then '' else {{ single_spaced('first_value') }} end as label,
        {{ list_literal(table.not_totals) }} as not_totals,
        'sum' as sign
    from ({{ number_cells(table, number_kinds()) }})
    inner join (
        from ({{ ends_of_columns(table) }})
        where end_amount != 0 and abs(sum_of_others - end_amount) <= abs(end_amount) / 10000
    ) using (column_name, row_number)
    where
        case
            when label != '' then addends >= 3
            {# bad_values() lists a blank key, and says that it may be a total. -#}
            when not starts_with_key then addends >= 2
        end
{% endmacro %}


{#- Two rows for each column of amounts: its first amount and its last, each beside the others. -#}
{% macro ends_of_columns(table) %}
    select
        column_name,
        unnest([first_row, last_row]) as row_number,
        unnest([first_amount, last_amount]) as end_amount,
        total - end_amount as sum_of_others,
        not_zero - 1 as addends
    from (
        {# A `where` in place of these filters would make DuckDB read each number twice. -#}
        select
            column_name,
            min(row_number) filter (where amount is not null) as first_row,
            max(row_number) filter (where amount is not null) as last_row,
            arg_min(amount, row_number) as first_amount,
            arg_max(amount, row_number) as last_amount,
            sum(amount) as total,
            count(nullif(amount, 0)) as not_zero
        from (
            {% for kind in number_kinds() if amount_columns(table, [kind]) %}
                select column_name, row_number, {{ parse_number('value', kind, table.decimal_mark) }}::double as amount
                from ({{ number_cells(table, [kind]) }})
                {{ 'union all' if not loop.last }}
            {% endfor %}
        )
        group by column_name
    )
{% endmacro %}


{#- One row for each cell in the amounts of these kinds, with the first value of the cell's row. -#}
{% macro number_cells(table, kinds) %}
    {% set required_key = [] %}
    {% for name in table.key if table.columns[name].required %}
        {% do required_key.append(name) %}
    {% endfor %}
    {% for name in amount_columns(table, kinds) %}
        select
            {{ literal(name) }} as column_name,
            rowid + 1 as row_number,
            {{ raw_column(name) }} as value,
            list_contains({{ raw_names(required_key) }}, alias(#1)) as starts_with_key,
            #1 as first_value
        from {{ table.relation }}
        {{ 'union all' if not loop.last }}
    {% endfor %}
{% endmacro %}


{#- The names of the columns of these kinds. A key is left out, since nobody adds it up. -#}
{% macro amount_columns(table, kinds) -%}
    {%- set names = [] -%}
    {%- for name in columns_of_kind(table, kinds) if name not in table.key -%}
        {%- do names.append(name) -%}
    {%- endfor -%}
    {%- do return(names) -%}
{%- endmacro %}
