{#-
    A join that gives a raw table one more column, _date_order: how its file writes 01/02/2018.

    A value such as 23/03/2017, in any of the date columns, settles that for the whole file. If
    values disagree the majority wins, so that the others are refused as unreadable. If none
    settles it, the order stated at load time applies, and without one _date_order is null.
-#}

{% macro join_date_order(table) -%}
    {%- set columns = [] -%}
    {%- for name, rule in table.columns.items() if rule.kind == 'timestamp' -%}
        {%- do columns.append(identifier(name)) -%}
    {%- endfor -%}
    {%- set above_12 = '(1[3-9]|2\\d|3[01])' -%}
    {%- if columns -%}
        cross join (
            select
                case
                    when day_first > month_first then 'day-first'
                    when month_first > 0 then 'month-first'
                    else (select max(stated_date_order) from {{ source('olist_load', 'loaded_files') }})
                end as _date_order
            from (
                select
                    count_if(regexp_matches(value, '^\D*{{ above_12 }}[/.-]')) as day_first,
                    count_if(regexp_matches(value, '^\D*\d\d?[/.-]{{ above_12 }}[/.-]')) as month_first
                from (
                    select unnest([{{ columns | join(', ') }}]) as value
                    from {{ table.relation }}
                    {# The quick way past dates that start with their year. -#}
                    where {% for column in columns %}{{ column }} not between '200' and '21'{{ ' or ' if not loop.last }}{% endfor %}
                )
            )
        )
    {%- endif -%}
{%- endmacro %}
