{#- Each date of `rows` that breaks one of the date_rules(). -#}

{% macro impossible_dates(rows, rules) %}
    select file_name, fault.column_name, row_number, row_key, fault.value, fault.problem
    from (
        select
            file_name,
            row_number,
            row_key,
            unnest([
                {%- for column, rule in rules.items() %}
                    {'column_name': '{{ column }}', 'value': {{ column }}::varchar, 'problem': {{ rule }}},
                {%- endfor %}
            ]) as fault
        from {{ rows }}
        cross join (select max(loaded_at_utc) as loaded_at_utc from {{ source('olist_load', 'loaded_files') }})
        where coalesce({{ rules.values() | join(', ') }}) is not null
    )
    where fault.problem is not null
{% endmacro %}
